vitrine.ini(5)

# NAME

vitrine.ini - the show that vitrine plays
