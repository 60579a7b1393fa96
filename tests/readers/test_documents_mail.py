from email.message import EmailMessage
from pathlib import Path

import pytest

from loop import InputError
from loop.readers.documents import read_source
from loop.readers.sentences import sentences, voices


def message(text, subtype="plain", subject="Re: Housings", **more):
    made = EmailMessage()
    made["Subject"] = subject
    made.set_content(text, subtype=subtype, **more)
    return made


def read(made):
    Path("m.eml").write_bytes(bytes(made))
    return read_source(Path("m.eml"))


def body(made):
    return read(made).partition("\n\n")[2]


def prices(made):
    """Whose words each sentence with a price is."""
    text = read(made)
    found = sentences(text)
    spoken = zip((text[a:b] for a, b, _ in found), voices(text, found), strict=True)
    return {words: voice for words, voice in spoken if "$" in words}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Unit price 21<div>500 pieces</div>", "Unit price 21\n\n500 pieces"),
        ("1<section>2</section>3<hr>4<span style='display:block'>5", "1\n\n2\n\n3\n\n4\n\n5"),
        ("<s>25</s><del>24</del><b style='text-decoration: line-through'>23</b>21", "21"),
        ("<style>p.a,.b{display:none}</style><p class=a>25<p class='c b'>24<p>21", "21"),
        ("<style>@media print{.a{display:none}}</style><p class=a>21", "21"),
        ("<i hidden>25</i><i style='font-size:0'>24<b style='font-size:9pt'>21</b></i>", "21"),
        ("<font color=white>25</font><p style='color:#fff;background:navy'>21", "21"),
        ("$21<sup>50</sup><!-- 9 --> each", "$21⁵⁰ each"),
        ("<table><tr><td><p>Ash<td><td><div>500</div></table>", "| Ash | | 500 |"),
        ("<table><tr><td><table><tr><td>A<td>1</table><td>Ad</table>", "| A | 1 |\n\nAd"),
        ("<html><body>One</body></html><p>Two", "One\n\nTwo"),
        ("<input type=checkbox checked>DAP <input value=21>", "☒ DAP 21"),
        ("<p>&gt;60 days<blockquote style='margin-left:40px'>2%", ">60 days\n\n2%"),
    ],
)
def test_html_gives_what_it_shows(html, expected):
    assert body(message(html, "html")) == expected


WROTE = "On Mon, 4 Jan 2027 at 09:00, Bo &lt;bo@example.com&gt; wrote:"
HEAD = "From: Bo\nSent: Monday 09:00\nTo: Al\nSubject: Housings"


@pytest.mark.parametrize(
    ("text", "subtype"),
    [
        ("We ask $21.\n\nOn 4 Jan, Bo\n<bo@example.com> wrote:\n> Is it\n> $18?", "plain"),
        ("> Is it\n> $18?\nWe ask $21.", "plain"),
        (">Is it\n>$18?\nWe ask $21.", "plain"),
        ("> Is it $18?\n>60 days: $21.", "plain"),
        ("We ask $21.\n\nAm 4.1.2027 schrieb Bo:\nIs it $18?", "plain"),
        (f"We ask $21.\n-----Original Message-----\n{HEAD}\n\nIs it $18?", "plain"),
        ("We ask $21.\n____\nVon: Bo\nGesendet: Montag\nAn: Al\n\nIs it $18?", "plain"),
        (f"We ask $21.<hr><div>{HEAD.replace(chr(10), '<br>')}</div><p>Is it $18?", "html"),
        ("<blockquote type=cite>Is it $18?</blockquote>We ask $21.", "html"),
        (
            f"<div class=gmail_quote><div>{WROTE}</div>"
            "<blockquote class=gmail_quote>Is it $18?</blockquote>We ask $21.</div>",
            "html",
        ),
    ],
)
def test_an_earlier_message_is_kept_apart(text, subtype):
    found = {" ".join(k.split()[-1:]): v for k, v in prices(message(text, subtype)).items()}
    assert found == {"$21.": "own", "$18?": "quoted"}


def test_a_forwarded_message_is_read_and_kept_apart():
    attached = message("Under $25?")
    attached.add_attachment(message("We ask $21.\n> Is it $18?"))
    expected = {"Under $25?": "own", "We ask $21.": "forwarded", "Is it $18?": "quoted"}
    assert prices(attached) == expected
    rest = "We ask $21.\n> Is it $18?"
    for made in (
        message(f"Under $25?\n---------- Forwarded message ---------\n{HEAD}\n\n{rest}"),
        message(f"Under $25?\n\n{HEAD}\n\n{rest}", subject="FW: Housings"),
        message(f"Under $25?\n\n{HEAD}\n\nWe ask $21.\n\n{HEAD}\n\nIs it $18?", subject="FW: x"),
        message("Under $25?\nBegin forwarded message:\n\n> We ask $21.\n>> Is it $18?"),
    ):
        assert prices(made) == expected


@pytest.mark.parametrize("text", [">60 days: 2%", "<100: $24\n> 100: $19\n>= 500: $17", ">$500"])
def test_more_than_is_no_sign_of_quoting(text):
    assert body(message(text)) == text


def test_a_shipments_from_and_to_begin_no_earlier_message(caplog):
    text = "From: Ningbo\nTo: Hamburg\nDate: 5 May\nFreight: $900"
    assert body(message(text)) == text
    assert not caplog.text


def test_flowed_lines_are_joined():
    made = message("We de \nliver  \n1,5 \n00.\n >Big lots\n", params={"format": "flowed"})
    made.set_param("delsp", "yes")
    assert body(made) == "We deliver 1,500.\n>Big lots"


def test_every_part_that_is_shown_is_read_once():
    made = message("It is 25 21.")
    made.add_alternative("It is <s>25</s> 21.", subtype="html")
    made.add_attachment(b"PNG", "image", "png", disposition="inline")
    made.add_attachment("In May.", disposition="inline")
    assert body(made) == "It is 21.\n\nIn May."


def test_a_charset_is_read_as_mail_programs_read_it():
    def labelled(label, data):
        return b"Subject: x\nContent-Type: text/plain; charset=%s\n\n%s" % (label, data)

    assert body(labelled(b"iso-8859-1", b"\x8021")) == "€21"
    assert body(labelled(b"gb2312", "镕".encode("gbk"))) == "镕"
    assert body(labelled(b"us-ascii", "€21".encode())) == "€21"
    with pytest.raises(InputError, match="cannot be read as 'utf-8'"):
        body(labelled(b"utf-8", b"\xa321"))
