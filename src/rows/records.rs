//! The columns of JSON Lines. Numbers stay as they were written, and nested objects are flattened.

use foldhash::HashMap;
use memchr::memchr2;

use super::Columns;
use crate::text::Strings;

/// Starts a cell that is a list or a truth value, in JSON that has not been checked.
pub const RAW: &str = "\0";
const DEEPEST: usize = 32;

/// The names and columns of some lines, if each is blank or an object with distinct fields.
pub fn columns_of_records(text: &str, first_line: i64) -> Option<(Strings, Columns)> {
    let mut parser = Parser::default();
    for (line, number) in text.split('\n').zip(first_line..) {
        parser.rest = line;
        if parser.peek().is_some() {
            parser.next_column = 0;
            parser.objects.clear();
            parser.object(0).filter(|()| parser.peek().is_none())?;
            parser.table.lines.push(number);
        }
    }
    let Parser { mut table, names, .. } = parser;
    for column in &mut table.columns {
        pad(column, table.lines.len());
    }
    Some((names, table))
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    /// The name of the current field, such as `meta.year`.
    name: String,
    names: Strings,
    places: HashMap<String, usize>,
    /// Most rows have their fields in the order of the first.
    next_column: usize,
    /// The names of the objects in this row.
    objects: Strings,
    table: Columns,
}

impl Parser<'_> {
    fn peek(&mut self) -> Option<u8> {
        let blanks = self.rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.rest = &self.rest[blanks..];
        self.rest.bytes().next()
    }

    fn skip(&mut self, mark: u8) -> Option<()> {
        (self.peek()? == mark).then(|| self.rest = &self.rest[1..])
    }

    fn object(&mut self, depth: usize) -> Option<()> {
        self.skip(b'{').filter(|()| depth < DEEPEST)?;
        let (prefix, mut is_first) = (self.name.len(), true);
        while self.skip(b'}').is_none() {
            if !std::mem::take(&mut is_first) {
                self.skip(b',')?;
            }
            self.skip(b'"')?;
            self.rest = unescape(self.rest, |text| self.name.push_str(text))?;
            self.skip(b':')?;
            // Of two fields with one name only the last counts, be it a value or an object.
            if self.objects.at(0..self.objects.len()).any(|name| name == self.name) {
                return None;
            }
            if self.peek()? == b'{' {
                let is_filled =
                    |&place: &usize| self.table.columns[place].len() > self.table.lines.len();
                if self.places.get(&self.name).is_some_and(is_filled)
                    || self.objects.len() > 8 * DEEPEST
                {
                    return None;
                }
                self.objects.push(&self.name);
                self.name.push('.');
                self.object(depth + 1)?;
            } else {
                self.cell()?;
            }
            self.name.truncate(prefix);
        }
        Some(())
    }

    fn cell(&mut self) -> Option<()> {
        let (place, row) = (self.column(), self.table.lines.len());
        let column = Some(&mut self.table.columns[place]).filter(|column| column.len() <= row)?;
        pad(column, row);
        if let Some(string) = self.rest.strip_prefix('"') {
            self.rest = unescape(string, |text| column.write(text))?;
            return (!column.unfinished().starts_with(RAW)).then(|| column.push(""));
        }
        let (value, rest) = self.rest.split_at(length_of_value(self.rest)?);
        if matches!(value, "true" | "false") || value.starts_with('[') {
            column.write(RAW);
        } else if value != "null" && !is_number(value) {
            return None;
        }
        column.push(if value == "null" { "" } else { value });
        self.rest = rest;
        Some(())
    }

    fn column(&mut self) -> usize {
        let (likely, count) = (self.next_column, self.names.len());
        let place = if likely < count && self.names.get(likely) == self.name {
            likely
        } else {
            *self.places.entry(self.name.clone()).or_insert(count)
        };
        if place == count {
            self.names.push(&self.name);
            self.table.columns.push(Strings::default());
        }
        self.next_column = place + 1;
        place
    }
}

fn pad(column: &mut Strings, rows: usize) {
    (column.len()..rows).for_each(|_| column.push(""));
}

/// Writes a string whose opening mark is past, and returns what follows it.
#[inline(always)]
fn unescape(mut text: &str, mut write: impl FnMut(&str)) -> Option<&str> {
    loop {
        let (plain, rest) = text.split_at(memchr2(b'"', b'\\', text.as_bytes())?);
        write(plain);
        if let Some(rest) = rest.strip_prefix('"') {
            return Some(rest);
        }
        let unit = |at: usize| {
            let digits =
                rest.get(at..at + 6)?.strip_prefix("\\u").filter(|d| !d.starts_with('+'))?;
            u16::from_str_radix(digits, 16).ok()
        };
        let (c, length) = match *rest.as_bytes().get(1)? {
            b'u' => {
                let c = char::decode_utf16([unit(0)?, unit(6).unwrap_or(0)]).next()?.ok()?;
                (c, 6 * c.len_utf16())
            }
            letter => (b"\"\\/\x08\x0c\n\r\t"[memchr::memchr(letter, b"\"\\/bfnrt")?].into(), 2),
        };
        write(c.encode_utf8(&mut [0; 4]));
        text = &rest[length..];
    }
}

/// The bytes of a list or a bare word.
fn length_of_value(text: &str) -> Option<usize> {
    if !text.starts_with('[') {
        return text.bytes().position(|byte| matches!(byte, b',' | b'}' | b' ' | b'\t'));
    }
    let (mut rest, mut depth) = (text, 0);
    loop {
        let at = memchr::memchr3(b'[', b']', b'"', rest.as_bytes())?;
        let mark = rest.as_bytes()[at];
        rest = &rest[at + 1..];
        match mark {
            b'"' => rest = unescape(rest, |_| {})?,
            b'[' => depth += 1,
            _ if depth == 1 => return Some(text.len() - rest.len()),
            _ => depth -= 1,
        }
    }
}

fn is_number(text: &str) -> bool {
    let are_digits =
        |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_whole = |text: &str| are_digits(text) && (text == "0" || !text.starts_with('0'));
    let text = text.strip_prefix('-').unwrap_or(text);
    is_whole(text) || {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
        is_whole(whole)
            && are_digits(fraction)
            && are_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
    }
}
