//! The expected verdicts of theorems/liu/experiments.

expect! {
    table_1: "liu/table-1" => Undecided,
    table_2: "liu/table-2" => Undecided,
    imbalanced_test_set: "liu/imbalanced-test-set" => Supported,
    table_3: "liu/table-3" => Undecided,
    algorithm_1: "liu/algorithm-1" => Undecided,
}
