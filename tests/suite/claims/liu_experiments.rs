//! The expected verdicts of theorems/liu/experiments.

expect! {
    table_1: "liu/table-1" => Suspect,
    table_2: "liu/table-2" => Suspect,
    table_3: "liu/table-3" => Undecided,
    algorithm_1: "liu/algorithm-1" => Refuted,
}
