# SEE ALSO

*vitrine*(1)
