from tests.cli.test_terminal import CONTROLS, NASTY


def test_each_passage_shows_its_source_section_and_the_name_that_led_to_it(g6, gateway):
    gateway.add("# Hosting\n\nKestrel runs in Leeds.", source="hosting.md")
    gateway.add("Priya Raman maintains Kestrel.", source="team.md")
    result = g6("ask", "who", "looks after what runs in Leeds?")
    assert result.exit_code == 0
    assert [line.rstrip() for line in result.stdout.splitlines()] == [
        "1. hosting.md  Hosting",
        "   | # Hosting",
        "   |",
        "   | Kestrel runs in Leeds.",
        "",
        "2. team.md  via Kestrel",
        "   | Priya Raman maintains Kestrel.",
        "",
    ]
    assert "No text has: looks" in result.stderr


def test_it_exits_3_when_nothing_is_found(g6, gateway):
    gateway.add("Kestrel runs in Leeds.")
    result = g6("ask", "Who owns Zorblax?")
    assert (result.exit_code, result.stdout) == (3, "")
    assert "Zorblax" in result.stderr
    assert g6("ask", "Who owns Zorblax?", "--json").json["result"]["passages"] == []


def test_stored_text_cannot_control_the_terminal(g6, gateway):
    gateway.add(f"# Kestrel {NASTY}\n\nKestrel runs {NASTY} here.", source=NASTY)
    result = g6("ask", "Where does Kestrel run?")
    assert "Kestrel runs" in result.stdout
    assert not CONTROLS.search(result.stdout + result.stderr)
