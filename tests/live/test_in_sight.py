"""What this computer plays or records stays in sight, and can be stopped, on every screen."""

import pytest
from playwright.sync_api import expect

from midi_out.smf.write import midi_bytes
from tests.jamming import tune
from tests.live.rig import wait_for

pytestmark = pytest.mark.live


def test_home_shows_a_recording_asks_before_another_song_and_stops_the_band(rig, web, visit):
    receiver, owner = rig.receiver(), web.client()
    (web.folder / "tune.mid").write_bytes(midi_bytes(tune()))
    band = {"routes": [{"output": f"port:{receiver.name}"}], "loop": True}

    def is_playing():
        return owner.get("/computer/live", params={"once": 1}).json()["view"] is not None

    try:
        owner.post("/stand/tune.mid/start", json=band | {"record": True}).raise_for_status()
        home = visit(web.link())
        expect(home.locator("#under-way")).to_contain_text("Recording")
        hear = home.locator('[data-sound$="/tune.mid"]')
        hear.click()
        home.get_by_role("button", name="Cancel").click()
        expect(hear).to_have_attribute("aria-pressed", "false")
        assert is_playing()
        home.locator("#under-way").get_by_role("button", name="Stop").click()
        expect(home.locator("#toasts")).to_contain_text("Recorded tune take.mid")
        assert not is_playing()

        owner.post("/stand/tune.mid/start", json=band).raise_for_status()
        expect(home.locator("#under-way")).to_contain_text("Playing")
        hear.click()
        wait_for(lambda: not is_playing(), "the band to give way")
    finally:
        web.stop()  # the jam, before its JACK server
