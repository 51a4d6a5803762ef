"""The Demo screen: through its routes, and in a real Chromium."""

import re
import shutil
from pathlib import Path
from urllib.parse import urljoin

import numpy as np
import pytest
from playwright.sync_api import expect

import companion
from companion.demos.choices import DemoChoices
from companion.overdubs.request import OverdubRequest
from companion.storage.midi_files import read_midi
from tests.recordings import away, band, spoken
from tests.web import double_tap

SOUNDING = """async () => {
  const { player } = await import("/static/js/player.js");
  while (!(player.position > 0)) await new Promise((resolve) => setTimeout(resolve, 20));
  return player.position;
}"""


@pytest.fixture(scope="module")
def memo(tmp_path_factory):
    made = band(bars=8)
    return made, made.saved(tmp_path_factory.mktemp("memo") / "Kitchen.wav")


@pytest.mark.live
def test_from_a_memo_to_a_part_on_corrected_chords(web, visit, memo, tmp_path):
    made, path = memo
    page = visit(web.link())
    page.locator("#bring-demo input").set_input_files(path)
    chords = page.locator(".bar .chords")
    expect(chords).to_have_text(["Am", "F", "C", "G"] * 2, timeout=60_000)
    page.get_by_role("button", name="Chords of bar 2").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("D")
    page.get_by_role("button", name="Set the chords").click()
    expect(chords.nth(1)).to_have_text("D")
    page.get_by_label("Who plays it").select_option("throat")
    expect(page.locator("#told")).to_contain_text("A horn section lands on")
    page.reload()
    expect(chords.nth(1)).to_have_text("D")
    page.get_by_role("button", name="Play from bar 3").click()
    assert made.bars[2] - 0.05 < page.evaluate(SOUNDING) < made.bars[-1]
    with page.expect_response(lambda answer: "with=part" in answer.url) as sounded:
        page.get_by_role("button", name="Hear the part").click()
    assert sounded.value.ok and page.evaluate(SOUNDING) > made.bars[2] - 0.05
    with page.expect_download() as download:
        page.get_by_role("button", name="Part (.mid)").click()
    download.value.save_as(tmp_path / "part.mid")
    part = read_midi(tmp_path / "part.mid").performance
    played = [(part.seconds_at(note.start), note.pitch % 12) for note in part.tracks[0].notes]
    assert away([at for at, _ in played], made.beats).max() < 0.03
    assert {pitch for at, pitch in played if 0 < at + 0.1 - made.bars[1] < 2} == {2, 6, 9}
    assert (web.folder / "Kitchen.wav").read_bytes() == path.read_bytes()
    page.get_by_role("button", name="Make it a song").click()
    page.wait_for_url("**/song/Kitchen.txt")
    assert "Am | D | C | G" in (web.folder / "Kitchen.txt").read_text()


@pytest.mark.live
def test_a_double_tap_counts_once_and_forgotten_corrections_come_back(web, visit, memo):
    (web.folder / "a.wav").write_bytes(memo[1].read_bytes())
    page = visit(web.link())
    page.goto(urljoin(page.url, "/demo/a.wav"))
    chords = page.locator(".bar .chords")
    expect(chords).to_have_count(8, timeout=60_000)
    for name, action in (
        ("Double the tempo", "nudge"),
        ("Roll", "roll"),
        ("Another take", "choose"),
    ):
        assert double_tap(page.get_by_role("button", name=name)) == [f"/demo/a.wav/{action}"]
    expect(chords).to_have_count(16)
    page.get_by_label("Key", exact=True).select_option("F major")
    expect(page.locator(".badge.yours")).to_have_count(2)
    page.get_by_role("button", name="Forget corrections").click()
    expect(page.get_by_label("Key", exact=True)).not_to_have_value("F major")
    expect(chords).to_have_count(8)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Key", exact=True)).to_have_value("F major")


@pytest.fixture
def act(web, memo):
    (web.folder / "a.wav").write_bytes(memo[1].read_bytes())
    client = web.client()

    def act(action, status=200, **fields):
        revision = client.get("/demo/a.wav/state").json()["revision"]
        answer = client.post(f"/demo/a.wav/{action}", json={"revision": revision, **fields})
        assert answer.status_code == status, answer.text
        return answer.json()["state"]["html"] if status == 200 else answer.text

    return act


def test_corrections_move_the_bars_and_can_be_forgotten(act, memo):
    assert "<b>0:01.9</b>" in act("nudge", move="later")
    assert "<b>0:01.3</b>" in act("nudge", move="earlier")
    assert "· 4 bars" in act("nudge", move="half")
    assert "selected>F major" in act("choose", key="F")
    html = act("reset")
    assert "· 8 bars" in html and "selected>F major" not in html


def test_a_bar_goes_back_to_what_was_heard_after_the_bars_have_moved(act):
    act("chords", seconds=4.9, chords="Db")
    html = act("nudge", move="later")
    (middle,) = re.findall(r'data-seconds="([\d.]+)" data-chords="Db"', html)
    assert 'data-chords="Db"' not in act("chords", seconds=float(middle), chords="")


def test_a_first_bar_that_was_set_stays_when_the_tempo_or_the_meter_changes(act):
    act("nudge", move="later")
    assert "<b>0:01.9</b>" in act("nudge", move="double")
    assert "<b>0:01.9</b>" in act("nudge", move="half")
    assert "<b>0:01.9</b>" in act("choose", meter="6/8")
    act("choose", meter="4/4")
    assert "<b>0:02.2</b>" in act("nudge", move="offbeat")


def test_what_is_corrected_in_the_app_holds_in_the_commands_and_the_other_way(act, web, run):
    demo = web.folder / "a.wav"
    act("choose", key="F")
    act("chords", seconds=4.9, chords="Bb")
    found = companion.analyze(demo)
    assert (found["key"], found["chords"][2]["symbol"]) == ("F major", "Bb")
    assert companion.analyze(demo, key="Dm")["key"] == "D minor"
    said = run("import", demo, "-o", "song.txt")
    assert "F major" in said.stdout and "kept with it: key and chords" in said.stderr
    run("analyze", demo, "--chords", "I | V", "--tempo", "half", "--keep")
    html = act("roll")
    assert re.findall(r'data-chords="(\w+)"', html) == ["F", "C", "F", "C"]
    run("analyze", demo, "--forget")
    assert companion.analyze(demo)["tempo"] == pytest.approx(100, abs=4)


def test_a_correction_that_is_refused_is_not_kept(run, memo):
    run("analyze", memo[1], "--key", "G", "--first-bar", "9:00", "--keep", status=1)
    assert list(memo[1].parent.iterdir()) == [memo[1]]


def test_a_wrong_or_stale_change_is_refused_and_keeps_nothing(act, web):
    assert "not a" in act("chords", 400, seconds=2, chords="Hello")
    assert "this one bar" in act("chords", 400, seconds=2, chords="C | G")
    assert "is not a meter" in act("choose", 400, meter="x")
    act("roll", 409, revision="old")
    assert [path.name for path in web.folder.iterdir()] == ["a.wav"]


def test_the_dice_choose_a_directive_that_can_be_heard(act, web):
    act("choose", key="Am")
    assert len({act("roll") for _ in range(6)}) > 1
    act("choose", instrument="alter", effect="lagged", bars="2-3")
    answer = web.client().get("/demo/a.wav/sound", params={"with": "part", "from": 4, "to": 5})
    assert len(answer.content) == 4 * 44100 and any(answer.content)


def test_a_part_takes_a_second_effect(act, web):
    def effects():
        kept = DemoChoices.of(web.folder / "a.wav")
        return [effect.value for effect in OverdubRequest.typed(kept.part).directive.effects]

    html = act("choose", key="Am", effect="overdriven", second_effect="lagged")
    assert effects() == ["overdriven", "lagged"]
    assert '"overdriven" selected>Overdriven' in html and '"lagged" selected>And lagged' in html
    act("choose", effect="overdriven", second_effect="")
    assert effects() == ["overdriven"]


def test_what_is_no_demo_is_not_kept_and_speech_is_explained(web, tmp_path):
    client = web.client()
    for name in ("notes.pdf", "notes.mp3", "notes.mid"):
        assert client.put("/bring", params={"name": name}, content=b"x" * 99).status_code == 400
    assert not list(web.folder.iterdir())
    spoken().saved(web.folder / "talk.wav")
    revision = client.get("/demo/talk.wav/state").json()["revision"]
    refused = client.post("/demo/talk.wav/choose", json={"revision": revision, "key": "C"})
    assert "speech or noise" in refused.text
    assert "beats a minute?" in client.get("/demo/talk.wav/state").json()["html"]


def kept_in(name, folder):
    shutil.copy(Path(__file__).parents[2] / "formats" / name, folder / ".memo.m4a.json")
    return DemoChoices.of(folder / "memo.m4a")


def test_choices_that_were_kept_in_format_1_are_read_whole(tmp_path):
    choices = kept_in("demo-choices-1.json", tmp_path)
    said, request = choices.said, OverdubRequest.typed(choices.part)
    assert (str(said.key), said.tempo, str(said.meter)) == ("E minor", 96, "3/4")
    assert (said.offbeat, said.first_bar.value, choices.chords) == (True, 2, ((4.9, "D G"),))
    assert (request.directive.do.value, request.take, request.bars) == ("ambiance", 2, (2, 3))


def test_choices_that_were_kept_in_format_2_are_read_whole(tmp_path):
    kept = kept_in("demo-choices-2.json", tmp_path)
    assert kept.from_album == {"key": ("3fa85f64", "D dorian")}
    assert kept.written.endswith("verse-chords: Dm | G C\n")
    said = kept.said
    assert (str(said.key), said.tempo_factor, said.first_bar) == ("D dorian", 0.5, (1.25, True))
    assert [list(map(str, bar)) for bar in said.chart] == [["Dm"], ["G", "C"]]
    assert (said.melody_track, said.drums, said.encoding) == ("Flute", "Beat, 11", "cp1251")


@pytest.mark.parametrize("added", ["", "check", "part"])
def test_a_play_from_a_later_bar_is_in_time_and_as_loud_as_the_whole(act, web, memo, added):
    act("choose", do="rhythm", instrument="keyboard")
    start = round(memo[0].bars[4] - 0.2, 2)

    def heard(first):
        asked = {"with": added, "from": first, "to": start + 2}
        frames = web.client().get("/demo/a.wav/sound", params=asked).content
        return np.frombuffer(frames, np.int16)[-4 * 40000 :].astype(float)

    whole, later = heard(0), heard(start)
    assert later.std() == pytest.approx(whole.std(), rel=0.1)
    assert np.corrcoef(later, whole)[0, 1] > 0.5
