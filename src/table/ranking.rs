//! Orders rows by several columns of numbers.

use crate::base::workers::Workers;

/// An integer that is ordered as the number is, with both zeros equal and NaN last.
fn ordered(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    match value {
        _ if value.is_nan() => u64::MAX,
        _ if value < 0.0 => !bits,
        _ => bits | 1 << 63,
    }
}

/// The rows by rising value in the first column, then in the second and so on, then in their own
/// order. There are at least two columns.
pub fn order(columns: &[&[f64]], workers: &Workers) -> Vec<i64> {
    let (leading, further) = columns.split_at(2);
    // The first two columns travel with the row, and nearly always decide.
    let keyed = |row: usize| ([0, 1].map(|column| ordered(leading[column][row])), row);
    let mut rows: Vec<_> = (0..leading[0].len()).map(keyed).collect();
    let rest = |row: usize| further.iter().map(move |column| ordered(column[row]));
    workers.sort(&mut rows, |a, b| {
        a.0.cmp(&b.0).then_with(|| rest(a.1).cmp(rest(b.1))).then(a.1.cmp(&b.1))
    });
    rows.iter().map(|&(_, row)| row as i64).collect()
}
