//! Shortcuts past Unicode's tables, which are slow beyond ASCII.

/// Common Latin, Greek and Cyrillic letters, any run of which is one word in every normal form.
pub fn is_plain_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı' | 'Ł'..='ň' | 'Ŋ'..='ž'
        | 'Α'..='Ρ' | 'Σ'..='ώ' | 'Ѐ'..='ҁ')
}

/// The commonest of the plain letters that no language puts in a lower case.
pub fn is_small_letter(c: char) -> bool {
    matches!(c, 'a'..='z' | 'ß'..='ö' | 'ø'..='ÿ' | 'а'..='џ')
}

/// As [`char::is_alphanumeric`].
#[inline]
pub fn is_alphanumeric(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric(),
        '‐'..='…' => false,
        _ => is_plain_letter(c) || c.is_alphanumeric(),
    }
}
