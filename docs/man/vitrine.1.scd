vitrine(1)

# NAME

vitrine - play a show on a bare display
