//! Writes the rows of a table as text, in any format that puts a fixed frame around each cell.

use std::io::Write;
use std::ops::Range;

/// The values of one column.
pub enum Values<'a> {
    /// Written with every digit.
    Floats(&'a [f64]),
    /// Written in decimal.
    Integers(&'a [i64]),
    /// With the spellings of false and true.
    Truths(&'a [bool], [&'a [u8]; 2]),
    /// As ranges of these bytes.
    Texts(Vec<u8>, Vec<Range<usize>>),
}

/// What stands before and after a value.
pub struct Frame<'a> {
    /// Pieces, between which the row's number goes.
    pub before: Vec<&'a [u8]>,
    /// The rest.
    pub after: &'a [u8],
}

/// A column to write.
pub struct Column<'a> {
    /// Its values.
    pub values: Values<'a>,
    /// Their frame.
    pub frame: Frame<'a>,
    /// The rising rows whose cells are exceptions, such as nulls, and what stands in their place.
    pub exceptions: (&'a [i64], Values<'a>),
}

impl Frame<'_> {
    #[inline(always)]
    fn open(&self, number: &[u8], text: &mut Vec<u8>) {
        for (place, piece) in self.before.iter().enumerate() {
            text.extend(if place > 0 { number } else { &[] });
            text.extend(*piece);
        }
    }
}

/// The text of rows with these numbers, each in the frame of `line`.
pub fn write(columns: &[Column], line: &Frame, separator: &[u8], numbers: Range<usize>) -> Vec<u8> {
    let (mut text, mut digits) =
        (Vec::with_capacity(numbers.len() * columns.len() * 12), itoa::Buffer::new());
    // For each column, its last value in `text`, and how many of its exceptions are written.
    let mut written = vec![((None, 0..0), 0); columns.len()];
    for (row, number) in numbers.enumerate() {
        let number = digits.format(number).as_bytes();
        line.open(number, &mut text);
        for (place, (column, (last, exceptions))) in columns.iter().zip(&mut written).enumerate() {
            text.extend(if place > 0 { separator } else { &[] });
            if column.exceptions.0.get(*exceptions) == Some(&(row as i64)) {
                column.exceptions.1.write(*exceptions, last, &mut text);
                *exceptions += 1;
            } else {
                column.frame.open(number, &mut text);
                column.values.write(row, last, &mut text);
                text.extend(column.frame.after);
            }
        }
        text.extend(line.after);
    }
    text
}

impl Values<'_> {
    #[inline(always)]
    fn write(&self, row: usize, last: &mut (Option<u64>, Range<usize>), text: &mut Vec<u8>) {
        match self {
            // Rare words stand together and share their figures, which need be spelled only once.
            Self::Floats(values) if last.0 == Some(values[row].to_bits()) => {
                text.extend_from_within(last.1.clone());
            }
            Self::Floats(values) => {
                let start = text.len();
                write_float(values[row], text);
                *last = (Some(values[row].to_bits()), start..text.len());
            }
            Self::Integers(values) => {
                text.extend(itoa::Buffer::new().format(values[row]).as_bytes());
            }
            Self::Truths(values, spellings) => text.extend(spellings[usize::from(values[row])]),
            Self::Texts(bytes, texts) => text.extend(&bytes[texts[row].clone()]),
        }
    }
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
