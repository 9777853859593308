//! Arithmetic on 512 numbers at once, each held as one bit in every plane.
//!
//! Lane `l` of a [`Row`] is bit `l % 64` of its word `l / 64`. A number is a slice of planes,
//! the least significant first.

use std::borrow::Borrow;
use std::ops::{BitAnd, BitXor};

use fearless_simd::{mask32x16, prelude::*, u8x64, u32x16, u64x4, u64x8};

use crate::base::simd::has_masks;

/// The shuffles in one block.
pub const LANES: usize = 512;

/// One bit for each lane, in registers.
pub type Bits<S> = u64x8<S>;

/// The first or the second half of those.
pub type Half<S> = u64x4<S>;

/// One bit for each lane, in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Row(pub [u64; 8]);

impl Row {
    /// The row with the lanes that satisfy `is_set`.
    pub fn from_fn(is_set: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(is_set(64 * word + bit)) << bit).sum()
        }))
    }

    /// Loads the row.
    #[inline(always)]
    pub fn bits<S: Simd>(&self, simd: S) -> Bits<S> {
        Bits::load_array_ref(simd, &self.0)
    }

    /// Stores the row.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, bits: Bits<S>) {
        bits.store_array(&mut self.0);
    }

    /// One lane's bit.
    #[inline(always)]
    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    /// The bits of lanes `16 i` onwards, in one load.
    #[inline(always)]
    pub fn sixteen(&self, i: usize) -> u16 {
        let place = if cfg!(target_endian = "little") { i } else { i ^ 3 };
        bytemuck::cast_ref::<_, [u16; 32]>(&self.0)[place]
    }

    /// Inverts one lane's bit.
    #[inline(always)]
    pub fn flip(&mut self, lane: usize) {
        self.0[lane / 64] ^= 1 << (lane % 64);
    }
}

/// The planes that a number takes.
pub fn bit_length(number: u64) -> usize {
    (u64::BITS - number.leading_zeros()) as usize
}

/// All lanes set, or none.
#[inline(always)]
pub fn fill<S: Simd>(simd: S, bit: bool) -> Bits<S> {
    Bits::splat(simd, u64::from(bit).wrapping_neg())
}

/// The lowest lane that is set.
#[inline(always)]
pub fn first_lane<S: Simd>(bits: Bits<S>) -> Option<usize> {
    let words = bits.simd_ne(0).to_bitmask();
    let word = words.trailing_zeros() as usize % 8;
    (words != 0).then_some(64 * word + bits[word].trailing_zeros() as usize)
}

/// Calls `visit` with each lane that is set.
#[inline(always)]
pub fn each_lane<S: Simd>(bits: Bits<S>, mut visit: impl FnMut(usize)) {
    let mut words = bits.simd_ne(0).to_bitmask();
    while words != 0 {
        let word = words.trailing_zeros() as usize;
        let mut lanes = bits[word];
        while lanes != 0 {
            visit(64 * word + lanes.trailing_zeros() as usize);
            lanes &= lanes - 1;
        }
        words &= words - 1;
    }
}

/// How many lanes are set in each of the two, with one horizontal sum for both.
#[inline(always)]
pub fn count_lanes<S: Simd>(first: Bits<S>, second: Bits<S>) -> [u64; 2] {
    let both = (first.count_ones() + (second.count_ones() << 32)).reduce_sum();
    [both & 0xFFFF_FFFF, both >> 32]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// The majority of `a`, `b` and `c` or its inverse. The compiler makes two instructions of it.
    #[inline(always)]
    fn vote(avx512: Avx512, rows: [[u64; 8]; 3], inverts_c: bool) -> [u64; 8] {
        use core::arch::x86_64::_mm512_ternarylogic_epi64 as logic;
        let [a, b, c] = rows.map(|row| Bits::simd_from(avx512, row).into());
        let votes = if inverts_c { logic::<0xD4>(a, b, c) } else { logic::<0xE8>(a, b, c) };
        Bits::simd_from(avx512, votes).to_array()
    }
);

/// The lanes in which at least two of the three are set.
#[inline(always)]
pub fn majority<S: Simd>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.simd.level().as_avx512() {
        return vote(avx512, [a.to_array(), b.to_array(), c.to_array()], false).simd_into(a.simd);
    }
    (a & b) | ((a ^ b) & c)
}

/// One bit for each of all lanes, or of half of them.
pub trait Plane: Copy + BitAnd<Output = Self> + BitXor<Output = Self> {
    /// The (sum, carry) of three bits.
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self);

    /// Adds `bit(0)` to `bit(15)` to the low four planes of a number, and returns their carry.
    #[inline(always)]
    fn add_16(number: &mut [Self], bit: impl Fn(usize) -> Self + Copy) -> Self {
        add(&mut number[..4], &sum_15(bit), bit(15))
    }
}

impl<S: Simd> Plane for Half<S> {
    #[inline(always)]
    fn full_add(a: Self, b: Self, mut c: Self) -> (Self, Self) {
        let carry = Pair::of(a, b).add_to(&mut c);
        (c, carry)
    }

    /// This takes 68 operations where the tree of full adders takes 75, and fewer registers.
    #[inline(always)]
    fn add_16(number: &mut [Self], bit: impl Fn(usize) -> Self + Copy) -> Self {
        let [ones, twos, fours, eights, ..] = number else { unreachable!("four planes") };
        let (first, second) = (Pair::of_4(ones, bit, 0), Pair::of_4(ones, bit, 4));
        let low = first.add_both_to(second, twos);
        let (first, second) = (Pair::of_4(ones, bit, 8), Pair::of_4(ones, bit, 12));
        let high = first.add_both_to(second, twos);
        low.add_both_to(high, fours).add_to(eights)
    }
}

/// Two bits of one weight. Held in this form, two pairs are added to a plane in eight operations,
/// where two full adders take ten, and their carries are a pair again.
#[derive(Clone, Copy)]
struct Pair<S: Simd> {
    first: Half<S>,
    differs: Half<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    fn of(first: Half<S>, second: Half<S>) -> Self {
        Self { first, differs: first ^ second }
    }

    /// Adds four bits, from `bit(start)` on, to a plane, and returns their carries.
    #[inline(always)]
    fn of_4(plane: &mut Half<S>, bit: impl Fn(usize) -> Half<S>, start: usize) -> Self {
        let first = Self::of(bit(start), bit(start + 1));
        first.add_both_to(Self::of(bit(start + 2), bit(start + 3)), plane)
    }

    /// Adds the pair to a plane, and returns the carry.
    #[inline(always)]
    fn add_to(self, plane: &mut Half<S>) -> Half<S> {
        // The carry of three bits is their sum if they are alike, and its inverse if not.
        let is_mixed = self.differs | (self.first ^ *plane);
        *plane ^= self.differs;
        is_mixed ^ *plane
    }

    /// Adds this pair and then another to a plane, and returns the two carries.
    #[inline(always)]
    fn add_both_to(self, other: Self, plane: &mut Half<S>) -> Self {
        // Each carry is found as its difference from the sum between the two additions.
        let (first, between) = (self.differs | (self.first ^ *plane), self.differs ^ *plane);
        let second = !other.differs & (other.first ^ between);
        *plane = between ^ other.differs;
        Self { first: first ^ between, differs: first ^ second }
    }
}

impl<S: Simd> Plane for Bits<S> {
    #[inline(always)]
    fn full_add(a: Self, b: Self, c: Self) -> (Self, Self) {
        let sum = a ^ b ^ c;
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = a.simd.level().as_avx512() {
            // Each instruction overwrites an input. Taking the carry from the sum spares a copy.
            let carry = vote(avx512, [b.to_array(), c.to_array(), sum.to_array()], true);
            return (sum, carry.simd_into(a.simd));
        }
        (sum, majority(a, b, c))
    }
}

/// Adds `addend` and one more bit to `sum`, and returns the carry out of its last plane.
#[inline(always)]
fn add<P: Plane>(sum: &mut [P], addend: &[P], mut carry: P) -> P {
    for (plane, &other) in sum.iter_mut().zip(addend) {
        (*plane, carry) = P::full_add(*plane, other, carry);
    }
    carry
}

/// Adds one bit to a number that has room for it.
#[inline(always)]
fn increment<P: Plane>(number: &mut [P], mut carry: P) {
    for plane in number {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
}

/// Adds `addend` to a number that has room for it and at least as many planes.
#[inline(always)]
pub fn accumulate<S: Simd, const N: usize>(number: &mut [Bits<S>], addend: &[Bits<S>; N]) {
    let (low, high) = number.split_at_mut(N);
    increment(high, add(low, addend, fill(addend[0].simd, false)));
}

/// The sum of `bit(0)` to `bit(2)`. Two sums and one more bit make each next size, so every
/// input costs one full adder and the additions form a tree, not a chain.
#[inline(always)]
pub fn sum_3<P: Plane>(bit: impl Fn(usize) -> P + Copy) -> [P; 2] {
    P::full_add(bit(0), bit(1), bit(2)).into()
}

/// The sum of `bit(0)` to `bit(6)`.
#[inline(always)]
pub fn sum_7<P: Plane>(bit: impl Fn(usize) -> P + Copy) -> [P; 3] {
    let mut sum = sum_3(bit);
    let carry = add(
        &mut sum,
        &sum_3(
            #[inline(always)]
            |i| bit(3 + i),
        ),
        bit(6),
    );
    [sum[0], sum[1], carry]
}

/// The sum of `bit(0)` to `bit(14)`.
#[inline(always)]
pub fn sum_15<P: Plane>(bit: impl Fn(usize) -> P + Copy) -> [P; 4] {
    let mut sum = sum_7(bit);
    let carry = add(
        &mut sum,
        &sum_7(
            #[inline(always)]
            |i| bit(7 + i),
        ),
        bit(14),
    );
    [sum[0], sum[1], sum[2], carry]
}

/// Adds two bits to a number that has room for them.
#[inline(always)]
pub fn add_2<P: Plane>(number: &mut [P], first: P, second: P) {
    let carry = add(&mut number[..1], &[first], second);
    increment(&mut number[1..], carry);
}

/// The lanes where `number` exceeds `bound`, or equals it if `or_equal`. The bound must fit.
#[inline(always)]
pub fn exceeds<S: Simd>(
    simd: S,
    number: impl IntoIterator<Item: Borrow<Bits<S>>>,
    bound: u64,
    or_equal: bool,
) -> Bits<S> {
    // This is the carry out of number + !bound + or_equal.
    let mut carry = fill(simd, or_equal);
    for (bit, plane) in number.into_iter().enumerate() {
        carry = majority(*plane.borrow(), inverted(simd, bound, bit), carry);
    }
    carry
}

/// The lanes where `number` is above `high`, and those where it is below `low`. Both must fit.
#[inline(always)]
pub fn outside<S: Simd>(simd: S, number: &[Bits<S>], low: u64, high: u64) -> [Bits<S>; 2] {
    // A majority is one operation with AVX-512, and otherwise four.
    if low != high || has_masks(simd.level()) {
        return [exceeds(simd, number, high, false), !exceeds(simd, number, low, true)];
    }
    // The highest plane that differs from the bound decides.
    let (mut above, mut equal) = (fill(simd, false), fill(simd, true));
    for (bit, &plane) in number.iter().enumerate() {
        let agrees = plane ^ inverted(simd, low, bit);
        (above, equal) = (plane ^ (agrees & (above ^ plane)), equal & agrees);
    }
    [above, !(above | equal)]
}

/// All lanes set if this bit of a number is not.
#[inline(always)]
fn inverted<S: Simd>(simd: S, number: u64, bit: usize) -> Bits<S> {
    Bits::splat(simd, INVERTED[usize::from((number >> (bit & !7)) as u8)][bit & 7])
}

/// Each bit of each byte, inverted and spread over a word: one load in place of three instructions.
static INVERTED: [[u64; 8]; 256] = {
    let (mut table, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        table[i / 8][i % 8] = ((i / 8) as u64 >> (i % 8) & 1).wrapping_sub(1);
        i += 1;
    }
    table
};

/// One lane's value.
#[inline(always)]
pub fn value_in<S: Simd>(number: &[Bits<S>], lane: usize) -> u64 {
    number.iter().rev().fold(0, |value, plane| value << 1 | plane[lane / 64] >> (lane % 64) & 1)
}

/// Every lane's value, for a number of at most 32 planes.
#[inline(always)]
pub fn values<S: Simd>(simd: S, number: &[Bits<S>]) -> [u32; LANES] {
    let mut values = [0; LANES];
    for (word, values) in values.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut quarters = [u32x16::splat(simd, 0); 4];
        for (bit, plane) in number.iter().enumerate() {
            let weight = u32x16::splat(simd, 1 << bit);
            for (i, quarter) in quarters.iter_mut().enumerate() {
                let is_set = mask32x16::from_bitmask(simd, plane.as_array()[word] >> (16 * i));
                *quarter = is_set.select(*quarter | weight, *quarter);
            }
        }
        for (quarter, values) in quarters.iter().zip(values.as_chunks_mut().0) {
            quarter.store_array(values);
        }
    }
    values
}

/// The lanes whose byte is `wanted`.
#[inline(always)]
pub fn lanes_equal<S: Simd>(simd: S, bytes: &[u8; LANES], wanted: u8) -> Bits<S> {
    let mut row = Row::default();
    for (word, bytes) in row.0.iter_mut().zip(bytes.as_chunks().0) {
        *word = u8x64::load_array_ref(simd, bytes).simd_eq(wanted).to_bitmask();
    }
    row.bits(simd)
}
