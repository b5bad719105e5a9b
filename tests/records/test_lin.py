from html import escape
from itertools import islice, repeat
from textwrap import fill
from urllib.parse import quote, quote_plus

import pytest

from trickfold import Seat, bridge, cards_of, records
from trickfold.records import Remark

from recorded import BID, DEAL, MD, only, pieces, verdicts

PLAY = "pc|HA|pc|DA|pc|CA|pc|S2|pg||pc|S3|pc|H2|pc|D2|pc|C2|pg||"
HEAD = f"pn|Sam,Wu,Noé,Ed O'Neil|st||{MD}rh||ah|Board 7|"
GAME = f"{HEAD}sv|b|mb|1S!|an|5+ spades|mb|p|mb|p|mb|p|{PLAY}mc|13|"
SITE = "https://example.org/handviewer.html"


def test_a_whole_game():
    record = only(GAME)
    assert (record.board, record.dealer, record.vulnerability.value) == (7, Seat.NORTH, "All")
    assert (record.hands, record.calls) == (only(DEAL).hands, bridge.calls_of("1S P P P"))
    assert record.cards == cards_of("HA DA CA S2 S3 H2 D2 C2")
    assert record.call_remarks == (Remark(0, "alert"), Remark(0, "note", "5+ spades"))
    assert [record.tag(str(seat)) for seat in Seat] == ["Noé", "Ed O'Neil", "Sam", "Wu"]
    assert (verdicts(GAME), record.warnings) == ([("1S", "N", 13, 260)], ())


@pytest.mark.parametrize(
    "source",
    [
        *(GAME.encode(name) for name in ("utf-8-sig", "utf-16", "latin-1")),
        GAME.replace("|", "|\r\n"),
        GAME.replace("|", "\r|"),
        GAME.replace("pg||", "pg||\n\n  "),
        fill(GAME, 7, drop_whitespace=False),
        f"Last night\n{GAME}\nThanks, partner\n",
        GAME.replace("mb|p", "MB|P").replace("pc|H", "pc|h").replace(MD, MD.lower()),
        GAME.replace(",|rh", "|rh").replace("AKQJT98765432", "23456789TJQKA"),
        GAME.replace(",|rh", ",SHAKQJ1098765432DC|rh"),
        GAME.replace("sv|b|", "zz|?|") + "sv|b|",
        GAME.replace("pg||", ""),
        f"{SITE}?lin={GAME}",
        f"See {SITE}?bbo=y&lin={quote(GAME)}&x=1\n",
        f"{SITE}?lin={quote_plus(GAME)}",
        f'<html>\n<a href="{SITE}?a=b&amp;lin={quote(GAME, "|+")}">hand</a>\n</html>',
        f"{SITE}?lin={quote(GAME, encoding='latin-1')}",
        f"<style>\np\n{{ color: red }}\n</style>\n<a href='{SITE}?lin={quote(GAME)}'\n>",
        f"; my notes\n{GAME}",
        f'<a href="{SITE}?myhand=M-1" onclick="hv_popuplin(\'{quote(GAME)}\');">',
        "hv_popuplin('" + GAME.replace("'", "\\'") + "')",
        f'<a href="{SITE}?lin={GAME}">hand</a> | <a href="x">next</a>',
        f"<td onclick=\"hv_popuplin('{quote(GAME)}');return false\">",
    ],
)
def test_another_way_to_write_the_same_game(source):
    assert only(source) == only(GAME)


@pytest.mark.parametrize("between", ["", "\n", f"\n{SITE}?lin="])
def test_one_hand_record_after_another(between):
    games = [GAME, GAME.replace("Sam", "Sue").replace("Board 7", "Board 8"), f"{MD}{BID}"]
    first, second, third = (game.record for game in pieces(between + between.join(games)))
    assert (first, second) == (only(games[0]), only(games[1]))
    assert (third.board, third.vulnerability) == (None, None)


@pytest.mark.parametrize("note", ["S&notH", "<10 HCP", '"weak"', "H&S; weak"])
def test_a_value_in_a_link_may_look_like_markup(note):
    game = GAME.replace("5+ spades", note)
    assert only(f"{SITE}?lin={game}") == only(game)
    assert only(f'<a href="{SITE}?lin={escape(game)}&amp;x=1">') == only(game)


def test_a_link_among_plain_games():
    games = pieces(f"{GAME}\n{SITE}?lin={quote(GAME)}\n{GAME}")
    assert [game.record for game in games] == [only(GAME)] * 3


def test_a_link_above_pbn_is_a_title():
    record = only(f"From {SITE}?lin={quote(GAME)}\n\n{DEAL}")
    assert (record, [notice.line for notice in record.warnings]) == (only(DEAL), [1])


@pytest.mark.parametrize("key", ["an", "nt"])
def test_a_bar_and_two_letters_in_a_text_cost_no_move(key):
    assert verdicts(f"{MD}mb|1S|{key}|weak|NF|mb|p|mb|2S|mb|p|mb|p|mb|p|") == [
        ("2S", "N", None, None)
    ]


@pytest.mark.parametrize(
    ("source", "headings"),
    [
        (f"qx|o1|{MD}pn|a|sv|o|\nqx|o2|{MD}pn|b|sv|b|", [(1, "a", "None"), (2, "b", "All")]),
        (f"qx|o1|{MD}\npn|b|\nqx|o2|{MD}", [(1, None, None), (2, "b", None)]),
        (f"{MD}\nah|Board 2|sv|b|{MD}", [(None, None, None), (2, None, "All")]),
        (f"ah|2024 Pairs, board 7|{MD}\nah|8|{MD}", [(7, None, None), (8, None, None)]),
    ],
)
def test_headings_go_with_their_own_game(source, headings):
    found = [game.record for game in pieces(source)]
    assert headings == [
        (r.board, r.tag("South"), r.vulnerability and r.vulnerability.value) for r in found
    ]


@pytest.mark.parametrize(
    ("source", "warning"),
    [
        (f"{MD}sv|o|sv|b|", "sv is repeated"),
        (f"vg|Cup,Final,I,,,A,0,B,0|rs|4SN=,|qx|o1|{MD}", "list of results was skipped"),
    ],
)
def test_what_is_not_used_is_warned_of(source, warning):
    (notice,) = only(source).warnings
    assert warning in notice.message


def test_a_match():
    source = (
        "vg|Cup, final,2 of 4,I,15,16,1,12,2,0|\nrs|1SN+6,PASS,,3NWxx-9|\n"
        f"pn|a,b,c,d,e,f,g,h|pg||\nqx|o15|{MD}sv|o|{BID}nt|a | in the talk|pg||\n"
        f"qx|c15|{MD}qx|o16,BOARD 16|md||qx|c16|md|3SHDC,SHDC,SHDC,SHDC|sv|e|"
    )
    nothing = (None, None, None, None)
    assert verdicts(source) == [
        ("1S", "N", 13, 260),
        ("Pass", None, None, 0),
        nothing,
        ("3NTXX", "W", 0, 5200),
    ]
    seen = [
        (g.record.board, *map(g.record.tag, ("Room", "South", "Event"))) for g in pieces(source)
    ]
    assert seen[:2] == [(15, "Open", "a", "Cup, final"), (15, "Closed", "e", "Cup, final")]
    assert pieces(source.partition("qx")[0]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1S!", "12H!", "'12H!' is not a call"),
        ("D2", "D1", "'D1' is not a card"),
        ("|13", "|all", "'all' is not a number of tricks"),
        ("3SHD", "5SHD", "is not a deal"),
        ("3SHD", "3SSHD", "is not a deal"),
        ("pc|D2|", "D2|", "'D2' stands where a key should"),
        pytest.param("5+", "x" * 2**21, "game is over the limit of 1 MB", id="long token"),
        pytest.param("pg||", "pg||" * 2**19, "game is over the limit of 1 MB", id="long game"),
    ],
)
def test_a_damaged_game_does_not_cost_the_others(old, new, message):
    first, damaged, last = pieces(f"{GAME}\n{GAME.replace(old, new, 1)}\n{GAME}")
    assert first == last == records.Damaged((), only(GAME))
    assert [(found.line, message in found.message) for found in damaged.findings] == [(2, True)]


@pytest.mark.parametrize("cut", ["mb|1", "mb|", "nt|cut he"])
@pytest.mark.parametrize("game", [GAME, f"qx|c1|{GAME}", f"{MD}{BID}"])
def test_a_game_that_is_cut_off_does_not_cost_the_next(cut, game):
    first, second = pieces(f"{game}{cut}\n{game}")
    assert "cut off" in str(first) and second == records.Damaged((), only(game))


@pytest.mark.parametrize("cut", [2, 3])
def test_a_text_that_is_cut_off(cut):
    assert "cut off" in str(*pieces(GAME[:-cut]))


@pytest.mark.parametrize(
    "query", ["linurl=https://example.org/1.lin", "myhand=M-1", "lin=", "lin=hello", "bbo=y"]
)
def test_a_link_that_holds_no_lin(query):
    assert "never fetched" in str(*pieces(f"{SITE}?{query}"))


def test_reading_is_lazy_even_with_no_line_ends():
    assert len(list(islice(records.read(repeat(GAME.encode())), 3))) == 3


HANDS = "s=DAKQJT98765432&w=cakqjt98765432&n=SAKQJT98765432"
NAMES = "sn=Sam&wn=Wu&nn=No%C3%A9&en=Ed%20O'Neil"
QUERY = f"{HANDS}&d=n&v=b&b=7&{NAMES}&a=1s!(5+ spades)ppp&p=HADACAS2S3H2D2C2&c=13"


@pytest.mark.parametrize(
    "source",
    [
        f"{SITE}?{QUERY}",
        f"{SITE}?bbo=y&{'&'.join(reversed(QUERY.split('&')))}&k=s",
        f"{SITE}?{QUERY.replace('d=n&', '').replace('ppp', 'P?PP')}",
        f'<a href="{SITE}?{escape(QUERY)}">a hand</a>',
        GAME.replace("mb|p|mb|p|mb|p|", "mb|pP p|"),
    ],
)
def test_the_viewers_own_parameters(source):
    assert only(source) == only(GAME)


def test_a_contract_with_no_auction_and_comments_in_a_link():
    source = f"{SITE}?{HANDS}&v=o&i=Hello&a=-4sn&p=HA{{a poor lead}}DA&c=12"
    assert verdicts(source) == [("4S", "N", 12, 480)]
    assert only(source).comments == ("Hello", "a poor lead")
    assert "'8S' is not a call" in str(*pieces(f"{SITE}?{HANDS}&a=8sppp".upper()))


def test_no_link_in_a_list_is_passed_over():
    links = [
        f"{SITE}?lin={quote(GAME)}",
        f"{SITE}?{QUERY}",
        "https://example.org/short",
        f"{SITE}?myhand=1",
    ]
    for source in ("\n".join(links), "\n".join(links[::-1])):
        assert sorted(bool(game.findings) for game in pieces(source)) == [False, False, True, True]


def test_escapes_in_names():
    assert only(f"pn|Lee%COMMA% A%PIPE%B|{MD}").tag("South") == "Lee, A|B"


@pytest.mark.parametrize(
    "other",
    ["<https://x.org/a>", '"https://x.org/a"', "Ann's board https://x.org/a", "tinyurl.com/a"],
)
def test_an_address_in_any_surroundings_is_named(other):
    assert [bool(game.findings) for game in pieces(f"{SITE}?{QUERY}\n{other}")] == [False, True]


@pytest.mark.parametrize(
    "link",
    [f"{SITE}?{QUERY}", f"{SITE}?lin={quote(GAME)}", f"{SITE}?lin={GAME}"],
    ids=["query", "quoted", "bare"],
)
@pytest.mark.parametrize(
    "form", ["[Board 1]({0})\n[Board 2]({0})", "- ({0}).\n{0}", "{0} {0}", "{0}\nBoard 2: {1}"]
)
def test_games_in_a_list_as_people_write_it(link, form):
    assert [game.record for game in pieces(form.format(link, GAME))] == [only(GAME)] * 2


def test_a_pages_own_links_are_no_games():
    others = '<link href="https://x.org/a.css">\n<p>See www.x.org</p>\nvar a = "https://x.org/b";\n'
    assert only(f'{others}<a href="{SITE}?{escape(QUERY)}">') == only(GAME)
