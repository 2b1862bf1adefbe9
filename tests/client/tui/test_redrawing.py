from textual.app import App
from textual.content import Content
from textual.widgets import Static

from gamenight_client.tui.rows import Rows, put
from tests.support.screens import playing


async def test_an_idle_match_redraws_its_clock_once_a_second_and_nothing_else(server, connect):
    bob = await connect("Bob")
    room = await bob.create("connect4", turn_seconds=60)
    await bob.ready()
    async with playing(server, room=room.room) as ann:
        await ann.sees("I'm ready")
        await ann.press("enter")
        await ann.sees("60 s")
        await ann.pilot.pause(0.1)
        page, drawn = ann.app.screen, []
        draw_clocks = page.draw_clocks
        page.draw = lambda: drawn.append("all")
        page.draw_clocks = lambda: (drawn.append("clocks"), draw_clocks())
        for _ in range(8):
            ann.app.clock.now += 0.25
            page._tick()
        await ann.sees("58 s")
        assert drawn == ["clocks", "clocks"]


async def test_rows_show_what_a_plain_label_would_whatever_changes():
    app, rows, label = App(), Rows(), Static()

    def cells(widget):
        lines = widget.render_lines(widget.size.region)
        return [[(c, part.style.color) for part in line for c in part.text] for line in lines]

    red, long = Content.styled("one", "red"), Content("too long to fit on a line")
    async with app.run_test(size=(12, 20)) as pilot:
        await app.mount(rows, label)
        for lines in [[Content("one"), long], [red, long], [red, Content(), red], [long], [red]]:
            rows.show(lines)
            put(label, Content("\n").join(lines))
            await pilot.pause()
            assert cells(rows) == cells(label)
            assert rows.size.height == sum(3 if line is long else 1 for line in lines)
        rows.show([Content("one")])
        put(label, Content("one"))
        app.theme = "textual-light"
        await pilot.pause()
        assert cells(rows) == cells(label)
