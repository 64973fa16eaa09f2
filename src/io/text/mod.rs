//! From bytes to lines, fields and numbers.

mod fields;
mod lines;
mod table;
pub(super) mod value;

pub(super) use fields::{Delimiter, Fields};
pub(super) use lines::Lines;
pub(super) use table::{Header, Table};
