//! What the elements of each markup language mean for its text.

use std::sync::LazyLock;

use foldhash::HashMap;

const IN_WORDS: &str = "abbr add addspan am anchor app b c caesura cb choice corr damage \
    damagespan date del delspan distinct em emph ex expan foreign fw g gb handshift hi i lem m \
    mentioned metamark milestone mod name num orgname orig pb persname placename ptr rb rdg redo \
    ref reg restore retrace rhyme rs rt ruby secl seg sic socalled subst supplied surplus term \
    unclear undo witdetail";
const BLOCKS: &str = "ab argument body byline castitem cell closer dateline div epigraph head item \
    label lg note opener p row s salute signed sp speaker stage text trailer u";
const UNSEEN: &str = "teiheader standoff facsimile del fw figdesc desc rt metamark surplus listapp \
    listwit witdetail binaryobject";

/// These names are common enough to mean something else in other XML.
const TEI_IN_WORDS: &str = "title index interp interpgrp span spangrp fs";
const TEI_UNSEEN: &str = "index interp interpgrp span spangrp fs wit";

const HTML_IN_WORDS: &str = "a abbr b bdi bdo big cite code data del dfn em font i ins kbd mark \
    nobr rb rp rt ruby s samp small span strike strong sub sup time tt u var wbr";
const HTML_BLOCKS: &str = "address article aside blockquote body caption center dd details div dl \
    dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre \
    section summary table td th tr ul";
const HTML_UNSEEN: &str = "title script style template noscript iframe svg rp rt";

/// The further names that some rule asks for.
const OTHERS: &str =
    "author back bncdoc front html idno pc stext tei tei.2 teicorpus titlestmt w wtext";

/// A markup language.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Html,
    Tei,
    Xml,
}

impl Language {
    pub fn of_root(name: &str) -> Self {
        match name {
            "html" => Self::Html,
            "tei" | "tei.2" | "teicorpus" => Self::Tei,
            _ => Self::Xml,
        }
    }
}

/// What an element does. One that does none of these parts two words.
#[derive(Clone, Copy, Default)]
pub struct Role {
    /// It can stand inside a word.
    pub is_inline: bool,
    /// It ends a sentence.
    pub is_block: bool,
    /// It holds nothing that a reader of the text sees.
    pub is_unseen: bool,
}

/// An element's name, which is empty unless it stands in one of the lists above.
#[derive(Clone, Copy, Default)]
pub struct Name {
    pub text: &'static str,
    roles: [Role; 3],
}

static NAMES: LazyLock<HashMap<&str, Name>> = LazyLock::new(|| {
    let mut names = HashMap::<_, Name>::default();
    let mut enter = |language: Language, lists: &[&'static str], give: fn(&mut Role)| {
        for text in lists.iter().flat_map(|list| list.split(' ')) {
            let name = names.entry(text).or_insert(Name { text, ..Name::default() });
            give(&mut name.roles[language as usize]);
        }
    };
    let languages: [(_, [&[_]; 3]); 3] = [
        (Language::Xml, [&[IN_WORDS], &[BLOCKS], &[UNSEEN]]),
        (Language::Tei, [&[IN_WORDS, TEI_IN_WORDS], &[BLOCKS], &[UNSEEN, TEI_UNSEEN]]),
        (Language::Html, [&[HTML_IN_WORDS], &[HTML_BLOCKS], &[HTML_UNSEEN]]),
    ];
    for (language, [inline, blocks, unseen]) in languages {
        enter(language, inline, |role| role.is_inline = true);
        enter(language, blocks, |role| role.is_block = true);
        enter(language, unseen, |role| role.is_unseen = true);
    }
    enter(Language::Xml, &[OTHERS], |_| {});
    names.insert("", Name::default());
    names
});

impl Name {
    /// `local` has no prefix, and is in lower case.
    #[inline]
    pub fn of(local: &str) -> &'static Self {
        NAMES.get(local).unwrap_or_else(|| &NAMES[""])
    }

    pub fn role(&self, language: Language) -> Role {
        self.roles[language as usize]
    }
}
