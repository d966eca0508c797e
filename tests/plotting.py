"""A live plot, as a learner's hand and eye meet it."""

import numpy as np


class Plot:
    def __init__(self, learner, name="map"):
        self.learner, self.page, self.name = learner, learner.page, name
        self.surface = learner.page.locator(f"#plot-{name} .plot-surface").first

    def ask(self, expression):
        """A JavaScript expression about `view`, this plot."""
        return self.page.evaluate(
            f"(name) => {{ const view = lab.plots.get(name); return {expression} }}", self.name
        )

    @property
    def pixels(self):
        """Where each point is in the window."""
        box = self.surface.bounding_box()
        corner = box["x"] + self.ask("view.canvas.frame.left"), box["y"]
        return np.reshape(self.ask("[...view.pixels]"), (-1, 2)) + corner

    @property
    def middle(self):
        box = self.surface.bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    @property
    def shown(self):
        """Left, right, bottom and top, as Bokeh has them."""
        return self.ask("[view.canvas.plot.x_range, view.canvas.plot.y_range].flatMap(r => [r.start, r.end])")

    @property
    def selection(self):
        return self.ask("[...view.selection]")

    def stroke(self, *places, pause=0):
        mouse = self.page.mouse
        mouse.move(*places[0])
        mouse.down()
        self.page.wait_for_timeout(pause)
        for place in places[1:]:
            mouse.move(*place, steps=3)
        mouse.up()
        return self.learner.settle()

    def lasso(self, middle, half):
        corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        return self.stroke(*(middle + half * np.array(corners)))

    def touch(self, *fingers):
        """Each finger goes from its first place to its second."""
        screen = self.learner.context.new_cdp_session(self.page)
        for n, places in enumerate(np.linspace(*np.swapaxes(fingers, 0, 1), 8).tolist()):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            screen.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if n else "touchStart", "touchPoints": points},
            )
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.learner.settle()

    def press(self, button):
        self.page.locator(f"#plot-{self.name}").get_by_role("button", name=button).click()
        return self.learner.settle()

    def save(self, kind, *boxes):
        """The saved file's bytes, with these boxes of the menu toggled."""
        plot = self.page.locator(f"#plot-{self.name}")
        plot.locator("summary").click()
        for box in boxes:
            plot.get_by_label(box).click()
        with self.page.expect_download() as download:
            plot.get_by_role("button", name=f"Save {kind}").click()
        return download.value.path().read_bytes()
