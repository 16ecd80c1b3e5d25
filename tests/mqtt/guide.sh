# shellcheck shell=bash

# Prints the block in that language from the guide to fleets, so that the text itself is tested.
guide_block() {
	sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$VITRINE_SOURCE/docs/fleets.md"
}
