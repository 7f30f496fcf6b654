//! Operator boilerplate, so that formulas can mix values, references and integers.

/// Derives the by-value and assigning forms of an operator from `&T op &T`.
macro_rules! by_value {
    ($type:ty, $op:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl std::ops::$op<$type> for $type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                std::ops::$op::$method(&self, &other)
            }
        }
        impl std::ops::$op<&$type> for $type {
            type Output = $type;
            fn $method(self, other: &$type) -> $type {
                std::ops::$op::$method(&self, other)
            }
        }
        impl std::ops::$op<$type> for &$type {
            type Output = $type;
            fn $method(self, other: $type) -> $type {
                std::ops::$op::$method(self, &other)
            }
        }
        impl<T> std::ops::$assign<T> for $type
        where
            for<'a> &'a $type: std::ops::$op<T, Output = $type>,
        {
            fn $assign_method(&mut self, other: T) {
                *self = std::ops::$op::$method(&*self, other);
            }
        }
    };
}

/// Derives `T op U` and `U op T` for a `U` that converts into `T`.
macro_rules! mixed {
    ($type:ty, $other:ty) => {
        $crate::number::operators::mixed!($type, $other, Add, add);
        $crate::number::operators::mixed!($type, $other, Sub, sub);
        $crate::number::operators::mixed!($type, $other, Mul, mul);
        $crate::number::operators::mixed!($type, $other, Div, div);
    };
    ($type:ty, $other:ty, $op:ident, $method:ident) => {
        $crate::number::operators::mixed!($type, $type, $other, $op, $method);
        $crate::number::operators::mixed!($type, &$type, $other, $op, $method);
    };
    ($type:ty, $receiver:ty, $other:ty, $op:ident, $method:ident) => {
        impl std::ops::$op<$other> for $receiver {
            type Output = $type;
            fn $method(self, other: $other) -> $type {
                std::ops::$op::$method(self, <$type>::from(other))
            }
        }
        impl std::ops::$op<$receiver> for $other {
            type Output = $type;
            fn $method(self, other: $receiver) -> $type {
                std::ops::$op::$method(<$type>::from(self), other)
            }
        }
    };
}

/// Derives every other form of `+ - * /`, negation, sums and products from the forms on references.
macro_rules! field {
    ($type:ty) => {
        $crate::number::operators::by_value!($type, Add, add, AddAssign, add_assign);
        $crate::number::operators::by_value!($type, Sub, sub, SubAssign, sub_assign);
        $crate::number::operators::by_value!($type, Mul, mul, MulAssign, mul_assign);
        $crate::number::operators::by_value!($type, Div, div, DivAssign, div_assign);
        $crate::number::operators::mixed!($type, i64);
        impl std::ops::Neg for $type {
            type Output = $type;
            fn neg(self) -> $type {
                -&self
            }
        }
        impl<T: std::borrow::Borrow<$type>> std::iter::Sum<T> for $type {
            fn sum<I: Iterator<Item = T>>(terms: I) -> $type {
                terms.fold(<$type>::from(0), |sum, term| sum + term.borrow())
            }
        }
        impl<T: std::borrow::Borrow<$type>> std::iter::Product<T> for $type {
            fn product<I: Iterator<Item = T>>(factors: I) -> $type {
                factors.fold(<$type>::from(1), |product, factor| product * factor.borrow())
            }
        }
    };
}

pub(crate) use {by_value, field, mixed};
