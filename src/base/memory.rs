//! Large arrays that all threads fill. Touching fresh memory costs more than copying into it.

use std::mem::MaybeUninit;

use super::workers::Crew;

/// Room at the end of a vector, which must be written in full.
pub struct Room<'a, T>(&'a mut [MaybeUninit<T>]);

impl<T> Room<'_, T> {
    /// Writes the next items.
    #[inline(always)]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) {
        let written = self.0[..items.len()].iter_mut().zip(items).map(|(to, item)| to.write(item));
        let count = written.count();
        self.0 = &mut std::mem::take(&mut self.0)[count..];
    }
}

/// Lengthens `vector` by each of `lengths`, whose items `write` gives on any thread.
pub fn extend<T: Copy + Send>(
    vector: &mut Vec<T>,
    lengths: &[usize],
    crew: &Crew,
    write: impl Fn(usize, &mut Room<T>) + Sync,
) {
    let added = lengths.iter().sum();
    reserve(vector, added);
    vector.reserve_exact(added);
    let mut spare = vector.spare_capacity_mut();
    let rooms = lengths.iter().map(|&n| Room(spare.split_off_mut(..n).expect("it was reserved")));
    // Threads that start far apart do not each clear the same fresh page.
    let mut rooms: Vec<_> = rooms.enumerate().collect();
    rooms.sort_by_key(|(number, _)| number % lengths.len().div_ceil(crew.size()));
    let are_full = crew.each(rooms, |(number, mut room)| {
        write(number, &mut room);
        room.0.is_empty()
    });
    assert!(are_full.into_iter().all(|is_full| is_full));
    // SAFETY: the rooms cover the added items, and a room shrinks only by what was written to it.
    unsafe { vector.set_len(vector.len() + added) };
}

/// Makes room for so many more items, if the system has it.
pub fn reserve<T>(vector: &mut Vec<T>, added: usize) {
    if vector.capacity() - vector.len() < added && vector.try_reserve(added).is_ok() {
        ask_for_huge_pages(vector);
    }
}

/// Linux then takes one fault for 2 MB rather than 512.
#[allow(clippy::ptr_arg, reason = "a slice has no capacity")]
fn ask_for_huge_pages<T>(vector: &Vec<T>) {
    #[cfg(target_os = "linux")]
    if let bytes @ 4_000_000.. = vector.capacity() * size_of::<T>() {
        // SAFETY: neither call reads or changes any memory, and bad arguments only give an error.
        unsafe {
            // Advice on less than the whole mapping would split it, and growing would then copy.
            let before = vector.as_ptr().addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let start = vector.as_ptr().cast_mut().wrapping_byte_sub(before);
            libc::madvise(start.cast(), before + bytes, libc::MADV_HUGEPAGE);
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = vector;
}
