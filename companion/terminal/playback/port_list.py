"""What `companion ports` shows: the ports, where `play` would go, and what to do with none."""

from collections.abc import Sequence

from companion.playback.routing import LastPort, RouteSpec, route_text
from generators.music.typed_text import printable
from midi_out.ports.devices import Survey
from midi_out.ports.names import Port, find_again
from midi_out.synth.soundfonts import choose_soundfont, how_to_get_samples, synth_name

_ADVICE = {
    "win32": "Plug in a USB MIDI instrument. To reach a DAW, install a loopback driver such as "
    "loopMIDI.",
    "darwin": "Plug in a USB MIDI instrument. To reach a DAW, use 'companion play --virtual', or "
    "turn on the IAC Driver in Audio MIDI Setup.",
    "linux": "Plug in a USB MIDI instrument, or start a software synth such as FluidSynth.",
}


def port_list(found: Survey, inputs: Survey, platform: str) -> list[str]:
    lines = ["MIDI ports:" if found.ports else "There are no MIDI ports."]
    for port in found.ports:
        note = "  (silent: it only passes messages on)" if port.is_through else ""
        if port.usual_latency:
            note = f"  (it sounds about {port.usual_latency:g} ms late)"
        lines.append(f"  {printable(port.name)}{note}")
    if all(port.is_through for port in found.ports):
        lines += _advice(found, platform)
    if inputs.ports:
        lines += [
            "MIDI inputs, for --input and --follow:",
            *(f"  {printable(p.name)}" for p in inputs.ports),
        ]
    return lines


def usual_output(
    found: Survey, last: LastPort | None, usual: Port | None, routes: Sequence[RouteSpec]
) -> list[str]:
    lines = []
    if last and not routes:
        here = "" if find_again(last.port, found.ports) else ", which is not here now"
        lines.append(printable(f"You last named {_described(last)}{here}."))
    soundfont = choose_soundfont()
    where = printable(usual.name if usual else f"{synth_name(soundfont)}, which needs no port")
    if routes:
        lines.append("'companion play' will use the routes you last gave:")
        lines += [f"  {printable(route_text(route))}" for route in routes]
    else:
        lines.append(f"'companion play' will use {where}.")
    if soundfont is None:
        lines.append(how_to_get_samples())
    elif usual or routes:
        lines.append(printable(f"Audio files are made by {synth_name(soundfont)}."))
    if found.ports:
        lines.append("Try a port with 'companion ports --test NAME'.")
    return lines


def _described(last: LastPort) -> str:
    details = [*last.wiring.parts]
    if last.wiring.channel:
        details.append(f"channel {last.wiring.channel}")
    return last.port.lasting_name + (f" ({', '.join(details)})" if details else "")


def _advice(found: Survey, platform: str) -> list[str]:
    if found.fault:
        return [
            f"The MIDI library did not load: {found.fault}.",
            _cure(found.fault, platform),
            "Games, export and the built-in synth work without it.",
        ]
    advice = [_ADVICE.get(platform, _ADVICE["linux"])]
    if platform == "linux" and not found.systems:
        advice.insert(0, "No MIDI system is running: try 'sudo modprobe snd-seq', or start JACK.")
    return advice


def _cure(fault: str, platform: str) -> str:
    if "asound" in fault:
        return "Install ALSA's library (libasound2 on Debian and Ubuntu)."
    if platform == "win32" and "DLL" in fault:
        return "Install the Microsoft Visual C++ Redistributable, from Microsoft's site."
    if platform == "win32" and "No module named" in fault:
        return "On an ARM computer, install Composition Companion with an x64 Python to have ports."
    return "Reinstall Composition Companion."
