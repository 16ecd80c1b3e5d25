#include "display/assign.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

struct assigner {
	const struct panel_scan *scan;
	enum output_kind kind;
	bool taken[PANEL_SCAN_MAX];
};

/* 0 if the panel cannot be used. */
static int score_of(const struct panel *panel, enum output_kind kind, bool named)
{
	if (!panel || panel->connection == CONNECTION_NONE || panel->mode_count == 0)
		return 0;
	if (panel->identity.kind == OUTPUT_FBDEV)
		return panel->identity.device.has_card && kind == OUTPUT_AUTO && !named ? 0 : 2;
	if (!panel->card)
		return 0;
	if (panel->connection == CONNECTION_UNKNOWN)
		return 1;
	return panel->provisional ? 3 : 4;
}

static void assign(struct assigner *assigner, struct assignment *assignment, int index)
{
	if (assignment->panel)
		assigner->taken[assignment->panel - assigner->scan->panels] = false;
	assignment->panel = &assigner->scan->panels[index];
	assigner->taken[index] = true;
}

static void assign_named(struct assigner *assigner, struct assignment *assignment)
{
	for (int i = 0; i < assigner->scan->panel_count && !assignment->panel; i++) {
		if (!assigner->taken[i] &&
		    strcasecmp(assignment->wanted, assigner->scan->panels[i].identity.name) == 0)
			assign(assigner, assignment, i);
	}
}

static void assign_held(struct assigner *assigner, struct assignment *assignment)
{
	for (int i = 0; i < assigner->scan->panel_count && !*assignment->wanted; i++) {
		if (!assigner->taken[i] &&
		    panel_identity_equal(&assignment->held, &assigner->scan->panels[i].identity))
			assign(assigner, assignment, i);
	}
}

static void assign_better(struct assigner *assigner, struct assignment *assignment)
{
	for (int i = 0; i < assigner->scan->panel_count && !*assignment->wanted; i++) {
		if (!assigner->taken[i] && score_of(&assigner->scan->panels[i], assigner->kind, false) >
		                               score_of(assignment->panel, assigner->kind, false))
			assign(assigner, assignment, i);
	}
}

static void explain_name(const struct panel_scan *scan, const char *name, struct error *error)
{
	char names[512] = "";
	for (int i = 0; i < scan->panel_count; i++) {
		const char *known = scan->panels[i].identity.name;
		if (strcasecmp(name, known) == 0) {
			error_set(error, "%s belongs to another [display]", known);
			return;
		}
		size_t used = strlen(names);
		snprintf(names + used, sizeof(names) - used, "%s%s", used ? ", " : "", known);
	}
	error_set(error, "there is no connector %s, only %s", name, names);
}

static void explain(const struct panel_scan *scan, struct assignment *assignment, bool alone)
{
	struct error *error = &assignment->problem;
	if (scan->obstructed)
		*error = scan->obstacle;
	else if (!*assignment->wanted || scan->panel_count == 0)
		error_set(error, "no %sdisplay is connected", alone ? "" : "free ");
	else if (assignment->panel)
		error_set(error, "nothing is connected to %s", assignment->panel->identity.name);
	else
		explain_name(scan, assignment->wanted, error);
}

void assign_panels(const struct panel_scan *scan, enum output_kind kind,
                   struct assignment *const *assignments, int count)
{
	static void (*const rounds[])(struct assigner *, struct assignment *) = {
		assign_named,
		assign_held,
		assign_better,
	};
	struct assigner assigner = {scan, kind};
	for (int i = 0; i < count; i++)
		assignments[i]->panel = NULL;
	for (size_t round = 0; round < LENGTH_OF(rounds); round++) {
		for (int i = 0; i < count; i++)
			rounds[round](&assigner, assignments[i]);
	}
	for (int i = 0; i < count; i++) {
		struct assignment *assignment = assignments[i];
		assignment->usable = score_of(assignment->panel, kind, *assignment->wanted) > 0;
		assignment->problem = (struct error){0};
		if (!assignment->usable)
			explain(scan, assignment, count == 1);
	}
}
