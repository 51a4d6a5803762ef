"""A jam as any front end drives it: by views, choices and commands alone."""

import json
from dataclasses import asdict

from companion.playback.jam.steering import Command, JamAction
from companion.playback.jam.view import view_of
from tests.jamming import Bench


def test_a_jam_is_steered_to_its_end_by_plain_values_with_nothing_printed(capfd):
    bench, views, notices = Bench(), [], []
    jam = bench.jam
    script = [
        (0.3, Command(JamAction.GO_TO, 1)),
        (2.3, Command(JamAction.TRANSPOSE, 1)),
        (2.3, Command(JamAction.MUTE, "Drums")),
        (4.3, Command(JamAction.MOVE, 1)),
        (6.1, Command(JamAction.LOOP)),
        (10.1, Command(JamAction.TEMPO, 4)),
        (11, Command(JamAction.STOP)),
    ]

    def poll():
        while script and script[0][0] <= bench.clock.now():
            command = script.pop(0)[1]
            assert command in jam.choices()
            notices.extend(jam.do(command))

    def watch(new):
        notices.extend(new)
        views.append(json.loads(json.dumps(asdict(view_of(jam)))))

    bench.session.run(watch, poll)
    places = [(view["section"], view["bar"], view["harmonies"][0]["chord"]) for view in views]
    assert list(dict.fromkeys(places)) == [
        *[(0, 1, "C"), (1, 1, "Am"), (1, 2, "Gb"), (2, 1, "Ab"), (2, 2, "Db")]
    ]
    last = views[-1]
    assert (last["key"], last["tempo"], last["loop"], last["loop_pass"]) == ("Db major", 124, "", 2)
    assert [part["name"] for part in last["parts"] if part["is_muted"]] == ["Drums"]
    assert (notices, bench.session.save(), bench.output.sounding()) == ([], [], set())
    assert capfd.readouterr() == ("", "")


def test_what_cannot_be_done_is_no_choice_and_comes_back_as_a_notice():
    jam = Bench().jam
    for command, notice in [
        (Command(JamAction.TAKE, 1), "A MIDI file has only this take."),
        (Command(JamAction.MUTE, "Tuba"), "'Tuba' is no choice for mute."),
        (Command(JamAction.COUNT_IN, 9), "'9' is no choice for count-in."),
    ]:
        assert command not in jam.choices()
        [said] = jam.do(command)
        assert said.startswith(notice)
