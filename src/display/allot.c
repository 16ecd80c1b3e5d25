#include "display/allot.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

struct sharing {
	const struct survey *survey;
	enum output_kind kind;
	bool taken[SURVEY_MAX_PANELS];
};

/* 0 if the panel cannot be used. */
static int merit_of(const struct panel *panel, enum output_kind kind, bool named)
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

static void give(struct sharing *sharing, struct allotment *allotment, int index)
{
	if (allotment->panel)
		sharing->taken[allotment->panel - sharing->survey->panels] = false;
	allotment->panel = &sharing->survey->panels[index];
	sharing->taken[index] = true;
}

static void give_named(struct sharing *sharing, struct allotment *allotment)
{
	for (int i = 0; i < sharing->survey->panel_count && !allotment->panel; i++) {
		if (!sharing->taken[i] &&
		    strcasecmp(allotment->wanted, sharing->survey->panels[i].identity.name) == 0)
			give(sharing, allotment, i);
	}
}

static void give_held(struct sharing *sharing, struct allotment *allotment)
{
	for (int i = 0; i < sharing->survey->panel_count && !*allotment->wanted; i++) {
		if (!sharing->taken[i] &&
		    panel_identity_equal(&allotment->held, &sharing->survey->panels[i].identity))
			give(sharing, allotment, i);
	}
}

static void give_better(struct sharing *sharing, struct allotment *allotment)
{
	for (int i = 0; i < sharing->survey->panel_count && !*allotment->wanted; i++) {
		if (!sharing->taken[i] && merit_of(&sharing->survey->panels[i], sharing->kind, false) >
		                              merit_of(allotment->panel, sharing->kind, false))
			give(sharing, allotment, i);
	}
}

static void explain_name(const struct survey *survey, const char *name, struct error *error)
{
	char names[512] = "";
	for (int i = 0; i < survey->panel_count; i++) {
		const char *known = survey->panels[i].identity.name;
		if (strcasecmp(name, known) == 0) {
			error_set(error, "%s belongs to another [display]", known);
			return;
		}
		size_t used = strlen(names);
		snprintf(names + used, sizeof(names) - used, "%s%s", used ? ", " : "", known);
	}
	error_set(error, "there is no connector %s, only %s", name, names);
}

static void explain(const struct survey *survey, struct allotment *allotment, bool alone)
{
	struct error *error = &allotment->problem;
	if (survey->obstructed)
		*error = survey->obstacle;
	else if (!*allotment->wanted || survey->panel_count == 0)
		error_set(error, "no %sdisplay is connected", alone ? "" : "free ");
	else if (allotment->panel)
		error_set(error, "nothing is connected to %s", allotment->panel->identity.name);
	else
		explain_name(survey, allotment->wanted, error);
}

void allot_panels(const struct survey *survey, enum output_kind kind,
                  struct allotment *const *allotments, int count)
{
	static void (*const rounds[])(struct sharing *, struct allotment *) = {
		give_named,
		give_held,
		give_better,
	};
	struct sharing sharing = {survey, kind};
	for (int i = 0; i < count; i++)
		allotments[i]->panel = NULL;
	for (size_t round = 0; round < LENGTH_OF(rounds); round++) {
		for (int i = 0; i < count; i++)
			rounds[round](&sharing, allotments[i]);
	}
	for (int i = 0; i < count; i++) {
		struct allotment *allotment = allotments[i];
		allotment->usable = merit_of(allotment->panel, kind, *allotment->wanted) > 0;
		allotment->problem = (struct error){0};
		if (!allotment->usable)
			explain(survey, allotment, count == 1);
	}
}
