#include "analytics.h"

void skip_weights(settings *given)
{
    /* A stored graph's weights are sound, and dropping them would mean building it again. */
    given->graph.unweighted |=
        given->graph_file.format != SPG_FORMAT_SPG && !has_extension(given->operands[0], ".spg");
}

spg_status begin_analysis(session *self, const char *heading)
{
    TRY(check_result_path(self, self->given.output));
    TRY(read_inputs(self));
    TRY(spg_names_create(&heading, 1, &self->columns, &self->error));
    enter_phase(&self->journal, COMPUTE);
    return SPG_OK;
}
