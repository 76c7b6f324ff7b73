/* The operations of <spargo/learning.h>, and the propagation that they build on. */
#include "operation.h"

spg_propagate_options propagation_from(const argument *in)
{
    spg_propagate_options options = SPG_PROPAGATE_OPTIONS_INIT;
    options.method = in[0].choice;
    options.norm = in[1].choice;
    options.add_loops = in[2].choice;
    options.row_normalize = in[3].flag;
    options.hops = in[4].integer;
    options.restart = in[5].real;
    options.time = in[6].real;
    return options;
}

static spg_status propagate(const argument *in, call *self)
{
    const spg_propagate_options options = propagation_from(&in[2]);
    return spg_propagate(in[0].graph, in[1].tensor, &options, &self->out[0].tensor, &self->error);
}

static spg_status propagate_labels(const argument *in, call *self)
{
    const spg_propagate_options options = propagation_from(&in[4]);
    return spg_propagate_labels(in[0].graph, in[1].tensor, in[2].integer, in[3].dtype, &options,
                                &self->out[0].tensor, &self->error);
}

static spg_status aggregate_labels(const argument *in, call *self)
{
    spg_aggregation ops[SPG_MAX_DIMS];
    for (int i = 0; i < in[4].shape.count; i++)
        ops[i] = in[4].shape.items[i];
    return spg_aggregate_labels(in[0].graph, in[1].tensor, in[2].integer, in[3].dtype, ops,
                                in[4].shape.count, &self->out[0].tensor, &self->error);
}

static spg_status keep_labels(const argument *in, call *self)
{
    return spg_keep_labels(in[0].tensor, in[1].names, in[2].tensor, &self->out[0].tensor,
                           &self->out[1].names, &self->error);
}

static spg_status split_labels(const argument *in, call *self)
{
    return spg_split_labels(in[0].tensor, (uint64_t)in[1].integer, &self->out[0].tensor,
                            &self->out[1].tensor, &self->out[2].tensor, &self->error);
}

static spg_status encode_labels(const argument *in, call *self)
{
    return spg_encode_labels(in[0].tensor, in[1].integer, in[2].dtype, &self->out[0].tensor,
                             &self->error);
}

static spg_status decode_labels(const argument *in, call *self)
{
    return spg_decode_labels(in[0].tensor, &self->out[0].tensor, &self->error);
}

static spg_status accuracy(const argument *in, call *self)
{
    return spg_accuracy(in[0].tensor, in[1].names, in[2].tensor, in[3].names, in[4].tensor,
                        &self->out[0].real, &self->error);
}

static spg_status align_labels(const argument *in, call *self)
{
    return spg_align_labels(in[0].tensor, in[1].names, in[2].names, &self->out[0].tensor,
                            &self->out[1].names, &self->error);
}

static spg_status impute(const argument *in, call *self)
{
    spg_impute_options options = SPG_IMPUTE_OPTIONS_INIT;
    options.iterations = in[2].integer;
    options.norm = in[3].choice;
    return spg_impute(in[0].graph, in[1].tensor, &options, &self->out[0].tensor, &self->error);
}

static spg_status label_propagate(const argument *in, call *self)
{
    spg_label_propagate_options options = SPG_LABEL_PROPAGATE_OPTIONS_INIT;
    options.hops = in[3].integer;
    options.damping = in[4].real;
    options.norm = in[5].choice;
    options.dtype = in[6].dtype;
    return spg_label_propagate(in[0].graph, in[1].tensor, in[2].integer, &options,
                               &self->out[0].tensor, &self->error);
}

static spg_status correct_and_smooth(const argument *in, call *self)
{
    spg_correct_and_smooth_options options = SPG_CORRECT_AND_SMOOTH_OPTIONS_INIT;
    options.correct_hops = in[3].integer;
    options.smooth_hops = in[4].integer;
    options.correct_damping = in[5].real;
    options.smooth_damping = in[6].real;
    options.correct_norm = in[7].choice;
    options.smooth_norm = in[8].choice;
    options.scale = in[9].real;
    return spg_correct_and_smooth(in[0].graph, in[1].tensor, in[2].tensor, &options,
                                  &self->out[0].tensor, &self->error);
}

/* The features are the dense argument or the sparse one. */
static spg_status classify(const argument *in, call *self)
{
    const spg_propagate_options propagation = propagation_from(&in[8]);
    spg_classify_options options = SPG_CLASSIFY_OPTIONS_INIT;
    options.epochs = in[5].integer;
    options.learning_rate = in[6].real;
    options.weight_decay = in[7].real;
    options.propagation = &propagation;
    if (in[2].sparse)
        return spg_classify_sparse(in[0].graph, in[2].sparse, in[3].tensor, in[4].integer, &options,
                                   &self->out[0].tensor, &self->error);
    return spg_classify(in[0].graph, in[1].tensor, in[3].tensor, in[4].integer, &options,
                        &self->out[0].tensor, &self->error);
}

// clang-format off
const operation LEARNING_OPERATIONS[] = {
    {"propagate", "gtiiiblrr>t", .run = propagate},
    {"propagate_labels", "gtldiiiblrr>t", .run = propagate_labels},
    {"aggregate_labels", "gtldz>t", .run = aggregate_labels},
    {"keep_labels", "tnt?>tn", .run = keep_labels},
    {"split_labels", "tl>ttt", .run = split_labels},
    {"encode_labels", "tld>t", .run = encode_labels},
    {"decode_labels", "t>t", .run = decode_labels},
    {"accuracy", "tntnt>r", .run = accuracy},
    {"align_labels", "tnn>tn", .run = align_labels},
    {"impute", "gtli>t", .run = impute},
    {"label_propagate", "gtllrid>t", .run = label_propagate},
    {"correct_and_smooth", "gttllrriir>t", .run = correct_and_smooth},
    {"classify", "gt?s?tllrriiiblrr>t", .run = classify},
    {0}};
// clang-format on
