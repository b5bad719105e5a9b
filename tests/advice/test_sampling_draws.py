"""`possible_games` in games that draw from the stock between tricks."""

from dataclasses import replace
from itertools import islice

import pytest
from returns.pipeline import is_successful

from trickfold import (
    DECK,
    Seat,
    Suit,
    cards_of,
    expect,
    possible_games,
    random_move,
    replay_moves,
)

from custom_games import (
    FourPlayerDrawGame,
    TwoPlayerDrawGame,
)
from helpers import assert_uniform, parse_single_card
from playthroughs import list_game_states

N, E, S, W = Seat


def enumerate_consistent_games(game, seat):
    """Return every game consistent with `seat`'s view, by enumerating hidden hands and draws."""
    view, drawn = game.view(seat), game.view(seat).terms.drawn_cards
    others = [other for other in game.terms.seats if other is not seat]
    seen = [*game.dealt[seat], game.terms.upcard, *(card for card in drawn if card in DECK)]
    hidden = [card for card in game.terms.deck if card not in seen]
    played_by = {card: player for player, card in view.plays}
    draws = [
        event.transfer.target
        for event in view.history
        if getattr(event, "cards", None) and not event.face_up
    ]
    owners = [*(owner for owner in others for _ in range(2)), *draws]

    def generate_assignments(owners, cards):
        """Yield assignments of `cards` to `owners` that give each played card to its player."""
        if not owners:
            yield from [] if any(card in played_by for card in cards) else [()]
            return
        for candidate in (c for c in cards if played_by.get(c, owners[0]) is owners[0]):
            rest = [other for other in cards if other != candidate]
            yield from ((candidate, *tail) for tail in generate_assignments(owners[1:], rest))

    consistent_games = set()
    for assignment in generate_assignments(owners, hidden):
        pairs = {owner: assignment[2 * index : 2 * index + 2] for index, owner in enumerate(others)}
        if any(low > high for low, high in pairs.values()):
            continue
        unseen = iter(assignment[2 * len(others) :])
        terms = replace(
            game.terms, drawn_cards=tuple(card if card in DECK else next(unseen) for card in drawn)
        )
        hands = [pairs.get(owner, game.dealt[owner]) for owner in Seat]
        other = terms.game_from(hands).bind(lambda first: replay_moves(first, game.moves))
        if is_successful(other) and other.unwrap().view(seat) == view:
            consistent_games.add(other.unwrap())
    return consistent_games


def has_opponent_shown_out(game, seat):
    tricks = game.state.tricks[:2]
    return any(
        player is not seat and card.suit is not trick.cards[0].suit
        for trick in tricks
        for player, card in trick.plays
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("terms_class", "cards_played"),
    [
        (TwoPlayerDrawGame, 4),
        (TwoPlayerDrawGame, 5),
        (TwoPlayerDrawGame, 7),
        (FourPlayerDrawGame, 10),
        (FourPlayerDrawGame, 12),
    ],
)
def test_samples_after_draws_are_uniform_over_brute_force_games(terms_class, cards_played):
    games = (
        list_game_states(terms_class().new_game(seed), seed, random_move)[cards_played]
        for seed in range(99)
    )
    games_with_void = (game for game in games if has_opponent_shown_out(game, N))
    for game in (next(games), next(games_with_void), next(games_with_void)):
        expected_games = enumerate_consistent_games(game, N)
        assert game in expected_games
        assert_uniform(possible_games(game.view(N), 1), expected_games)


def test_sampled_seat_may_draw_suit_after_showing_out():
    terms = TwoPlayerDrawGame(upcard=parse_single_card("2S"), drawn_cards=cards_of("5C 5H"))
    first = expect(terms.game_from([cards_of("2H 3H"), cards_of("2C 3C"), (), ()]))
    game = expect(replay_moves(first, cards_of("2C 2H")))
    samples = list(islice(possible_games(game.view(E), 1), 60))
    assert {len(sample.dealt[N].of_suit(Suit.CLUBS)) for sample in samples} == {0}
    assert {len(sample.hand(N).of_suit(Suit.CLUBS)) for sample in samples} == {0, 1}
