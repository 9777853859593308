//! Many short lists in one allocation.

/// List `i` is `items[starts[i]..starts[i + 1]]`.
#[derive(Debug, PartialEq, Eq)]
pub struct Lists<T> {
    /// Where each list begins, then where the last one ends.
    pub starts: Vec<usize>,
    /// All lists, joined.
    pub items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Puts each (list, item) into its list, in order. `entries` is gone through twice.
    pub fn gather(lists: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; lists + 1];
        entries.clone().for_each(|(list, _)| starts[list as usize + 1] += 1);
        // Each list's start stands one place late, and grows into the start of the next.
        let total = starts.iter_mut().fold(0, |sum, size| sum + std::mem::replace(size, sum));
        let mut items = vec![T::default(); total];
        entries.for_each(|(list, item)| {
            let next = &mut starts[list as usize + 1];
            items[*next] = item;
            *next += 1;
        });
        Self { starts, items }
    }

    /// One list.
    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

impl Lists<[u32; 2]> {
    /// Within each list of [key, count], makes neighbours with the same key one.
    pub fn add_up(&mut self) {
        let (mut kept, mut start) = (0, 0);
        for end in &mut self.starts[1..] {
            let first = kept;
            for at in start..*end {
                let [key, count] = self.items[at];
                if kept > first && self.items[kept - 1][0] == key {
                    self.items[kept - 1][1] += count;
                } else {
                    self.items[kept] = [key, count];
                    kept += 1;
                }
            }
            start = std::mem::replace(end, kept);
        }
        self.items.truncate(kept);
    }
}
