# BUTTONS AND MENUS

A layer with *tap* is a button, and a slide that shows one is a menu.

```
[slide menu]
text = What would you like to see?
layers = ship
duration = forever

[layer ship]
text = The ship
background = #1b3050
area = 35% 70% 30% 15%
tap = ship

[slide ship]
image = ship.jpg
duration = 30s
```

*tap* = _slide_ | back
	Touching the layer's area plays that slide once, on the whole screen. When it ends,
	the menu that led to it comes back. _back_ ends such a slide early. A button needs no
	source, so it can be an invisible part of a picture.

A slide that a button leads to plays at no other time, unless a playlist lists it. If
menus lead only to each other, the first in the file plays by itself. A button that
names a menu on the way goes straight back to it.

A slide with _duration = forever_ that a button has brought ends once nobody has touched
the screen for *resume-after*. The show then resumes, past any menus on the way.

A button acts when the finger lifts, unless that has slid off it. Buttons work inside
zones and while they move. The slides of up to 12 are loaded ahead, while half of the
memory budget is free. In a menu, a touch beside the buttons does nothing, except that
a swipe turns the pages of a folder or a document.

In a menu, the arrow keys of a keyboard or a TV's remote move a ring from button to
button, Enter or OK presses one, and Escape or Back goes back.

Dragging a 3D scene turns it. It eases back a second after it is let go.

