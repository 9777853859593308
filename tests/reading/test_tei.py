import pytest

from lexperm.corpora.corpus import Corpus


def words(tmp_path, xml, **options):
    (tmp_path / "a.xml").write_text(xml, "utf-8")
    corpus = Corpus.read(tmp_path, **options)
    return " ".join(corpus.vocabulary[token] for token in corpus.tokens)


def tei(text):
    return f"<TEI><text><body><p>{text}</p></body></text></TEI>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f'end<{name} break="yes"/>start', "end start") for name in ["pb", "cb", "milestone"]),
        ('bro<pc>-</pc>\n<pb break="no"/><fw>Title</fw>\n<lb/>ken', "broken"),
        ('one<gap unit="word"/>two', "one two"),
        ("<choice><unclear>cat</unclear> <unclear>cot</unclear></choice>s", "cats"),
        ("<choice><seg>cat</seg><seg>cot</seg></choice>", "cat"),
        ("<choice><orig>cat</orig><sic>cot</sic></choice>", "cat"),
        ("<choice><corr>cat</corr><corr>cot</corr><sic>cut</sic></choice>", "cat"),
        ("a <choice><sic>a</sic><corr/></choice> cat", "a cat"),
        ("ev<choice><am>z</am><ex>er</ex></choice>y", "every"),
        ("<choice><choice><orig>a</orig><sic>b</sic></choice><reg>c</reg></choice>", "c"),
        ("<choice><sic>a</sic><choice><abbr>b</abbr><expan>c</expan></choice></choice>", "c"),
        ('b<choice><sic>x</sic><corr><lb break="no"/> ro</corr></choice>ken', "broken"),
        ("<expan><abbr>Aug<am>g</am></abbr><ex>usti</ex></expan> M<am>r</am>", "augusti mr"),
        ("<app><rdg>cot</rdg><lem>cat</lem></app>", "cat"),
        ("<app>\n<rdg>cat</rdg><wit>A</wit>\n<rdg>cot</rdg><note>so B</note></app>s", "cats"),
        ("<app><rdgGrp><rdg>cot</rdg></rdgGrp><rdgGrp><lem>cat</lem></rdgGrp></app>", "cat"),
        ("<app><lem>a <app><rdg>b</rdg><rdg>c</rdg></app></lem><rdg>d</rdg></app>", "a b"),
        ("<app><lem>a</lem><rdg><app><lem>b</lem></app></rdg><rdg>c</rdg></app>", "a"),
        ("a <app><lem/><rdg>big</rdg></app> cat", "a cat"),
        ('<anchor xml:id="a"/>cat<app from="#a"><rdg>cot</rdg></app>', "cat"),
        ("cat<listApp><app><lem>cat</lem></app></listApp>", "cat"),
        ("c<subst>\n<del>o</del>\n<add>a</add>\n</subst>t", "cat"),
        ("<restore><del>my</del></restore> c<mod>a</mod><surplus>a</surplus>t", "my cat"),
        ('a <delSpan spanTo="#z"/>b</p><p>c<anchor xml:id="z"/> d', "a d"),
        ("c<ruby>\n<rb>a</rb>\n<rt>ei</rt>\n</ruby>t", "cat"),
        ("c<handShift/>a<metamark>stet</metamark>t l<rhyme>ight</rhyme>", "cat light"),
        ("<title>Emma</title>'s cat<index><term>pets</term></index>s", "emma's cats"),
        ("cat <interp>pet</interp><figure><binaryObject>QUJD</binaryObject></figure>", "cat"),
    ],
)
def test_tei_gives_the_edited_text(tmp_path, text, expected):
    assert words(tmp_path, tei(text)) == expected


def test_leaving_out_an_alternative_gives_the_next(tmp_path):
    xml = tei("<choice><orig>olde</orig><reg>old</reg></choice>")
    assert words(tmp_path, xml, drop_elements=["reg"]) == "olde"


def test_a_text_quoted_in_a_preface_is_not_the_body(tmp_path):
    front = "<front><floatingText><body>no</body></floatingText></front>"
    assert words(tmp_path, f"<TEI><text>{front}<body>cat</body></text></TEI>") == "cat"


def test_a_deletion_without_an_end_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"a\.xml has a <delSpan> that ends at 'z'"):
        words(tmp_path, tei('a <delSpan spanTo="#z"/> b'))


def test_other_xml_keeps_the_text_of_elements_with_tei_names(tmp_path):
    xml = "<quiz><title>a</title><title>b</title><choice>c</choice> <span>d</span></quiz>"
    assert words(tmp_path, xml) == "a b c d"
