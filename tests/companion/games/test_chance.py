from collections import Counter

from companion.games.chance import Chance


def test_a_roll_depends_on_its_seed_and_place_alone():
    def rolls(seed):
        return [Chance(seed).roll(6, "round", place) for place in range(20)]

    assert rolls(1) == rolls(1) != rolls(2)


def test_a_die_is_fair():
    counts = Counter(Chance(1).roll(6, place) for place in range(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(900 < count < 1100 for count in counts.values())


def test_a_shuffle_is_fair():
    counts = Counter("".join(Chance(seed).shuffled("abc")) for seed in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())
