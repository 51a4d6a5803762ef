"""The music stand with the band in the browser. tests/live has it with the computer's."""

import json
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from generators.music.performance import Marker
from midi_out.smf.write import midi_bytes
from tests import audio
from tests.jamming import song_take, tune
from tests.web import double_tap

STAND = "/stand/tune.mid"


@pytest.fixture
def owner(web):
    (web.folder / "tune.mid").write_bytes(midi_bytes(tune(bpm=240)))
    return web.client()


def first_plan(client, **changes):
    return json.dumps(client.get(f"{STAND}/state").json()["rest"]["plan"] | changes)


def test_commands_change_the_plan_and_the_plan_changes_the_sound(owner):
    plan = first_plan(owner)
    commands = [("loop-over", "1-1"), ("transpose", 2), ("tempo", -120)]
    for action, value in [*commands, *(("mute", part) for part in ("Bass", "Pad", "Drums"))]:
        fields = {"plan": plan, "action": action, "value": value}
        answer = owner.get(f"{STAND}/steer", params=fields).json()
        plan = json.dumps(answer["plan"])
    assert (answer["view"]["key"], answer["view"]["tempo"]) == ("D major", 120)
    sound = owner.get(f"{STAND}/sound", params={"plan": plan})
    assert float(sound.headers["Sound-Seconds"]) == pytest.approx(2)
    heard = audio.during(audio.from_bytes(sound.content), 0.3, 1.5)
    assert np.round(audio.strongest_pitch(heard)) == 74


@pytest.mark.parametrize(
    ("start", "action", "value", "reach", "goes_on_at"),
    [(0, "tempo", 4, 1, 1), (1, "loop", 0, 2, 0), (1, "move", 1, 2, 2), (2, "move", -1, 3, 0)],
)
def test_a_command_in_mid_play_is_about_the_bar_in_view(
    owner, start, action, value, reach, goes_on_at
):
    plan = first_plan(owner, start=start)
    fields = {"plan": plan, "action": action, "value": value, "reach": reach}
    assert owner.get(f"{STAND}/steer", params=fields).json()["plan"]["start"] == goes_on_at


def test_a_plan_is_fitted_to_a_song_that_has_changed_and_a_broken_one_is_refused(owner):
    plan = first_plan(owner, start=99, loop=[10, 99], muted=["Tuba"], transposition=99)
    fitted = owner.get(f"{STAND}/steer", params={"plan": plan}).json()["plan"]
    assert (fitted["start"], fitted["loop"], fitted["transposition"]) == (11, [10, 12], 12)
    for broken in ("", "[]", "{}", first_plan(owner, loop=[1]), first_plan(owner, start=1e999)):
        assert owner.get(f"{STAND}/sound", params={"plan": broken}).status_code == 400
    for routes in (3, [3], [{"output": "nowhere"}]):
        assert owner.post(f"{STAND}/start", json={"routes": routes}).status_code == 400


def test_the_browser_gets_a_new_pass_each_time_round_and_stop_goes_back_to_the_first(owner, web):
    song_take(web.folder)
    stand = "/stand/song.txt"

    def ask(route, plan, **fields):
        return owner.get(f"{stand}/{route}", params={"plan": json.dumps(plan), **fields})

    plan = owner.get(f"{stand}/state").json()["rest"]["plan"]
    first = ask("steer", plan, action="loop-over", value="solo").json()["plan"]
    second = ask("stretch", first).json()["next"]
    views = [ask("stretch", plan).json()["changes"][0]["view"] for plan in (first, second)]
    assert [view["loop_pass"] for view in views] == [1, 2]
    assert views[0]["idea"] != views[1]["idea"]
    steady = ask("steer", second, action="steady", value=1).json()["plan"]
    sounds = [ask("sound", plan, to=2).content for plan in (first, second, steady)]
    assert sounds[1] != sounds[0] == sounds[2]
    assert (
        ask("steer", second | {"start": first["start"] + 3}, action="stop").json()["plan"] == first
    )


def test_the_stand_opens_the_improvisation_or_says_why_not(owner, web):
    song_take(web.folder)
    rest = owner.get("/stand/song.txt/state?improvise=1").json()["rest"]
    fields = {"plan": json.dumps(rest["plan"]), "action": "move", "value": 1}
    view = owner.get("/stand/song.txt/steer", params=fields).json()["view"]
    assert view["sections"][view["section"]]["name"] == "Solo 1 (love)"
    assert len(view["hook"]) == 8
    assert "no hook here" in owner.get(f"{STAND}/state?improvise=1").json()["notices"][0]


def test_a_keyboard_that_is_unplugged_cannot_be_recorded_and_leaves_no_file(owner, web):
    answer = owner.post(f"{STAND}/start", json={"input": "Gone Keys", "record": True})
    assert answer.json()["error"].startswith("Gone Keys is not plugged in, so you cannot be rec")
    assert [path.name for path in web.folder.iterdir()] == ["tune.mid"]


def test_a_player_gets_the_stand_but_not_the_ports_or_the_file(web):
    record = "game: maids\nplayers: Ana, Ben\nAna 3/4 qA eBC rq\n"
    (web.folder / "class.txt").write_text(record)
    ana = web.client("player", "class.txt", "Ana")
    assert 'id="output"' not in ana.get("/stand/class.txt").raise_for_status().text
    assert ana.post("/stand/class.txt/start").status_code == 403
    for path in ("/stand/class.txt/file", "/computer/devices", "/computer/live"):
        assert ana.get(path).status_code == 403


@pytest.mark.live
def test_the_browser_plays_counts_in_loops_and_is_steered(owner, web, visit):
    page = visit(web.link())
    page.goto(web.origin + STAND)
    page.get_by_role("button", name="This browser").click()
    page.get_by_role("button", name="Loop", exact=True).click()
    page.get_by_role("button", name="Count-in").click()
    expect(page.locator("#count-in")).to_have_attribute("aria-pressed", "true")
    page.evaluate(
        """() => new MutationObserver(() => (window.seen += " " + cue.textContent))
            .observe(document.getElementById("cue"), { childList: true })"""
    )
    page.keyboard.press(" ")
    expect(page.locator("#place")).to_contain_text("pass 2")
    assert "Count-in" in page.evaluate("window.seen")
    page.keyboard.press("u")
    expect(page.locator("#chord [data-chord=Ab7]")).to_have_text("A♭7")
    page.get_by_role("button", name="Trade").first.click()
    expect(page.locator("#cue")).to_have_text("Your turn")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#cue")).to_be_empty()
    expect(page.locator("#section")).to_have_text("Trade")

    renamed = replace(tune(), markers=(Marker(0, "<b>Jam</b>"),))
    (web.folder / "tune.mid").write_bytes(midi_bytes(renamed))
    expect(page.locator("#section")).to_have_text("<b>Jam</b>")
    expect(page.locator("#key")).to_have_text("D♭ major")


@pytest.mark.live
def test_taps_count_once_typing_stays_and_record_is_not_lit_in_the_browser(owner, web, visit):
    page = visit(web.link())
    page.goto(web.origin + STAND)
    page.get_by_role("button", name="This browser").click()
    page.locator("#record").click()
    page.locator("dialog.devices").get_by_role("button", name="Close").click()
    expect(page.locator("#record")).to_have_attribute("aria-pressed", "false")
    for control in map(page.locator, ("#loop", "#count-in")):
        double_tap(control)
        expect(control).to_have_attribute("aria-pressed", "true")
    double_tap(page.locator("#parts button").first)
    page.locator("#higher").dblclick()  # a dial is meant to be tapped quickly
    expect(page.locator("#key")).to_have_text("D major")

    page.get_by_role("button", name="Practise").click()
    bars = page.locator("#loop-over input")
    bars.fill("90-99")
    bars.press("Enter")
    expect(page.locator("[data-tone=error]")).to_be_visible()
    expect(bars).to_be_visible()
    held = []
    page.route("**/steer?*", lambda route: held.append(route))
    bars.fill("1-2")
    with page.expect_request("**/steer?*"):
        bars.press("Enter")
    bars.fill("1-4")
    with page.expect_response("**/steer?*"):
        held[0].continue_()
    expect(bars).to_have_attribute("value", "1-2")
    expect(bars).to_have_value("1-4")
    page.keyboard.press("Escape")
    double_tap(page.locator("#play"))
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


@pytest.mark.live
def test_improvise_is_a_switch_that_outlasts_a_reload_and_trades_are_chosen(web, visit):
    song_take(web.folder)
    page = visit(web.link())
    page.goto(f"{web.origin}/stand/song.txt")
    page.get_by_role("button", name="This browser").click()
    double_tap(page.locator("#improvise"))
    expect(page.locator("#form")).to_contain_text("Solo 5")
    page.reload()
    expect(page.locator("#improvise")).to_have_attribute("aria-pressed", "true")
    page.locator("#improvise").click()
    expect(page.locator("#section")).to_have_text("Verse 1")
    page.get_by_role("button", name="Band", exact=True).click()
    page.get_by_label("Take turns").select_option("2")
    expect(page.locator("#chart .yours")).to_have_count(4)
    expect(page.locator("#hook b")).to_have_count(8)


@pytest.mark.live
def test_a_small_phone_shows_play_and_the_bars_together_and_cuts_no_label(web, visit):
    song_take(web.folder)
    page = visit(web.link(), "small")
    page.goto(f"{web.origin}/stand/song.txt?improvise=1")
    for name in ("#play", "#stop", "#loop", "#chart .here", "[data-where=browser]"):
        expect(page.locator(name)).to_be_in_viewport(ratio=1)
    bar, play = (page.locator(name).bounding_box() for name in ("#chart .here", "#play"))
    assert bar["y"] + bar["height"] <= play["y"]
