//! Writes rows as lines of separated fields, and numbers with every digit.

use std::io::Write;
use std::ops::Range;

/// The cells of one column. A null is written as nothing.
pub enum Cells<'a> {
    /// NaN is null.
    Floats(&'a [f64]),
    /// With where they are null, if anywhere.
    Integers(&'a [i64], Option<&'a [bool]>),
    /// Written in the one spelling that R, Excel, pandas and Polars all read.
    Truths(&'a [bool]),
    /// Finished fields, as ranges of these bytes.
    Texts(Vec<u8>, Vec<Range<usize>>),
}

/// The lines of so many rows.
pub fn lines(columns: &[Cells], rows: usize, separator: u8) -> Vec<u8> {
    const BYTES_PER_FIELD: usize = 12;
    let mut text = Vec::with_capacity(rows * columns.len() * BYTES_PER_FIELD);
    // Rare words stand together and share their figures, which are then copied from the row above.
    let mut above = vec![(f64::NAN.to_bits(), 0..0); columns.len()];
    for row in 0..rows {
        for (cells, (bits, field)) in columns.iter().zip(&mut above) {
            match cells {
                Cells::Floats(values) if values[row].to_bits() == *bits => {
                    text.extend_from_within(field.clone());
                }
                Cells::Floats(values) => {
                    let start = text.len();
                    write_float(values[row], &mut text);
                    (*bits, *field) = (values[row].to_bits(), start..text.len());
                }
                Cells::Integers(_, Some(is_null)) if is_null[row] => {}
                Cells::Integers(values, _) => {
                    text.extend(itoa::Buffer::new().format(values[row]).as_bytes());
                }
                Cells::Truths(values) if values[row] => text.extend(b"TRUE"),
                Cells::Truths(_) => text.extend(b"FALSE"),
                Cells::Texts(bytes, fields) => text.extend(&bytes[fields[row].clone()]),
            }
            text.push(separator);
        }
        text.pop();
        text.push(b'\n');
    }
    text
}

/// The shortest digits that give the number back, laid out as Python does.
fn write_float(value: f64, text: &mut Vec<u8>) {
    if value == 0.0 || value.is_infinite() || (1e-4..1e16).contains(&value.abs()) {
        text.extend(zmij::Buffer::new().format(value).as_bytes());
    } else if !value.is_nan() {
        let scientific = format!("{value:e}");
        let (digits, exponent) = scientific.split_once('e').expect("it has an exponent");
        let exponent: i32 = exponent.parse().expect("that is a whole number");
        write!(text, "{digits}e{exponent:+03}").expect("a vector takes anything");
    }
}
