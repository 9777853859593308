//! Adds a share's terms to each lane of a block.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Byte, Reading, Share, Values};
use crate::model::vocabulary::Measure;
use crate::sample::bits::{Bits, Plane, Row, accumulate, bit_length, fill};
use crate::sample::{Block, plan};

impl Share {
    /// The bytes to be looked up: the words' `sums` under the block's shuffles, or their `counts`.
    pub fn sum<'a>(
        &self,
        level: Level,
        block: &Block,
        sums: &'a mut [Byte],
        counts: &'a mut Vec<Byte>,
    ) -> &'a [Byte] {
        let sums = &mut sums[..self.bytes];
        dispatch!(level, simd => {
            let rows = sums.as_flattened_mut();
            for &gap in &self.gaps {
                rows[gap] = Row::default();
            }
            plan::sum(simd, &self.plan, &block.labels, #[inline(always)] |place, sum| {
                let (start, planes) = self.places[place];
                for (row, &plane) in rows[start..][..planes].iter_mut().zip(sum) {
                    row.set(plane);
                }
            });
            counts.clear();
            let total = self.counted_total.unwrap_or(0);
            for sum in 1..=total {
                counts.push(match bit_length(total) {
                    2 => count_words::<_, 2>(simd, rows, sum),
                    3 => count_words::<_, 3>(simd, rows, sum),
                    _ => count_words::<_, 4>(simd, rows, sum),
                });
            }
            let bytes = if counts.is_empty() { sums } else { &mut counts[..] };
            for byte in bytes.iter_mut() {
                transpose(simd, byte);
            }
            &*bytes
        })
    }

    pub fn add_terms(&self, measure: &Measure, bytes: &[Byte], values: &mut Values) {
        match &self.reading {
            Reading::Packed(tables) => by_eights(values, |row, word, terms| {
                for (table, byte) in tables.iter().zip(bytes) {
                    let (table, sums) = (&**table, byte[row].0[word]);
                    add_eight(terms, |lane| table[byte_of(sums, lane)]);
                }
            }),
            Reading::Tabled(tables) => by_eights(values, |row, word, terms| {
                for (table, [low, high]) in tables.iter().zip(bytes.as_chunks().0) {
                    let (table, low, high) = (&table[..], low[row].0[word], high[row].0[word]);
                    add_eight(terms, |lane| table[byte_of(low, lane) | byte_of(high, lane) << 8]);
                }
            }),
            Reading::Direct(kind) => add_term_of_sum(values, bytes, |sum| measure.term(*kind, sum)),
            Reading::Linear(total) => {
                let [inside, outside] = measure.slopes();
                let term = |sum| sum as f64 * inside + (total - sum) as f64 * outside;
                add_term_of_sum(values, bytes, term);
            }
        }
    }
}

/// How many words have this sum in each lane. Each has `PLANES` of the rows, and they come in sixteens.
#[inline(always)]
fn count_words<S: Simd, const PLANES: usize>(simd: S, rows: &[Row], sum: u64) -> Byte {
    let mut count = [fill(simd, false); 8];
    for words in rows.as_chunks::<PLANES>().0.as_chunks::<16>().0 {
        let carry = Bits::add_16(
            &mut count,
            #[inline(always)]
            |word| {
                let mut has_sum = fill(simd, true);
                for (bit, plane) in words[word].iter().enumerate() {
                    has_sum &= plane.bits(simd) ^ fill(simd, sum >> bit & 1 == 0);
                }
                has_sum
            },
        );
        accumulate(&mut count[4..], &[carry]);
    }
    let mut byte = Byte::default();
    for (row, plane) in byte.iter_mut().zip(count) {
        row.set(plane);
    }
    byte
}

/// Lets `add` add to the eight lanes of each row and word of a [`Byte`], which stay in registers.
#[inline(always)]
fn by_eights(values: &mut Values, add: impl Fn(usize, usize, &mut [f64; 8])) {
    for (row, values) in values.iter_mut().enumerate() {
        for (word, values) in values.iter_mut().enumerate() {
            let mut terms = *values;
            add(row, word, &mut terms);
            *values = terms;
        }
    }
}

#[inline(always)]
fn add_eight(terms: &mut [f64; 8], term: impl Fn(usize) -> f64) {
    #[allow(clippy::needless_range_loop, reason = "this form is unrolled in every profile")]
    for lane in 0..8 {
        terms[lane] += term(lane);
    }
}

#[inline(always)]
fn byte_of(word: u64, lane: usize) -> usize {
    usize::from((word >> (8 * lane)) as u8)
}

/// Adds the term of the one sum that all the bytes spell.
fn add_term_of_sum(values: &mut Values, bytes: &[Byte], term: impl Fn(u64) -> f64) {
    by_eights(values, |row, word, terms| {
        add_eight(terms, |lane| {
            let parts = bytes.iter().rev().map(|byte| byte_of(byte[row].0[word], lane) as u64);
            term(parts.fold(0, |sum, part| sum << 8 | part))
        });
    });
}

/// Transposes the 8 by 8 bits that the rows have at each byte, by swapping ever larger corners.
#[inline(always)]
fn transpose<S: Simd>(simd: S, byte: &mut Byte) {
    swap_corners::<S, 1>(simd, byte, 0x5555_5555_5555_5555);
    swap_corners::<S, 2>(simd, byte, 0x3333_3333_3333_3333);
    swap_corners::<S, 4>(simd, byte, 0x0F0F_0F0F_0F0F_0F0F);
}

#[inline(always)]
fn swap_corners<S: Simd, const SIDE: usize>(simd: S, byte: &mut Byte, mask: u64) {
    for pair in 0..4 {
        let upper = pair / SIDE * 2 * SIDE + pair % SIDE;
        let (first, second) = (byte[upper].bits(simd), byte[upper + SIDE].bits(simd));
        let change = ((first >> SIDE as u32) ^ second) & mask;
        byte[upper].set(first ^ (change << SIDE as u32));
        byte[upper + SIDE].set(second ^ change);
    }
}
