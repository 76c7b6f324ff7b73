/* Choosing a classifier on validation labels. Each propagation is fitted with the middle penalty.
 * The best keeps its propagated features, and is fitted with a lower and a higher one too. */
#include "graph/learning/learner.h"

#include "core/error.h"
#include "dense/reals.h"

enum {
    FEW_COLUMNS = 32 /* leave time for more hops and epochs */
};

static const double PENALTIES[] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};

typedef struct contest {
    const spg_graph *graph;
    int64_t classes;
    spg_features features;
    spg_tensor *labels, *train,
        *valid; /* all that the model may learn from, and the two parts for the choice */
    spg_learner learners[2]; /* the best so far, and its rival */
    int best;
    double score, penalty; /* of the best */
    spg_tensor *probabilities;
} contest;

/* Accuracy or AUC. The mean probability of the right class settles a tie. */
static spg_status score(const contest *self, const spg_tensor *probabilities, double *result,
                        spg_error *error)
{
    const int64_t *class_of = spg_elements(self->valid);
    const void *cells = spg_elements(probabilities);
    double right = 0, belief = 0, count = 0, auc = NAN;
    for (int64_t node = 0; node < spg_tensor_numel(self->valid); node++) {
        if (class_of[node] < 0)
            continue;
        const double own =
            spg_real_at(cells, probabilities->dtype, node * self->classes + class_of[node]);
        int64_t rivals = 0;
        for (int64_t i = 0; i < self->classes; i++)
            rivals += spg_real_at(cells, probabilities->dtype, node * self->classes + i) >= own;
        right += rivals == 1;
        belief += own;
        count++;
    }
    if (self->classes == 2)
        SPG_TRY(spg_auc(probabilities, self->valid, &auc, error));
    *result = (isnan(auc) ? right / fmax(1, count) : auc) + 1e-9 * belief / fmax(1, count);
    return SPG_OK;
}

static spg_status try_penalty(contest *self, int learner, double penalty, spg_error *error)
{
    spg_tensor *probabilities;
    double own;
    self->learners[learner].training_set.rules.weight_decay = penalty;
    SPG_TRY(spg_learn(&self->learners[learner], &probabilities, error));
    const spg_status status = score(self, probabilities, &own, error);
    if (status == SPG_OK && (!self->probabilities || own > self->score)) {
        spg_tensor_release(self->probabilities);
        self->probabilities = spg_tensor_retain(probabilities);
        self->best = learner;
        self->score = own;
        self->penalty = penalty;
    }
    spg_tensor_release(probabilities);
    return status;
}

static spg_status prepare(contest *self, int learner, const spg_tensor *labels,
                          const spg_classify_options *options, spg_error *error)
{
    spg_learner *own = &self->learners[learner];
    spg_learner_release(own);
    SPG_TRY(spg_describe_training(self->graph, labels, self->classes, options, &own->training_set,
                                  error));
    return spg_learner_prepare(own, &self->features, error);
}

/* A prior weighs less against more labels, so this is the penalty nearest to 0.1 / labels. */
static const double *middle_penalty(const contest *self)
{
    const int64_t place = llround(log10((double)spg_count_labelled(self->labels))) - 1;
    return PENALTIES + spg_min_i64(spg_max_i64(place, 1), SPG_COUNT_OF(PENALTIES) - 2);
}

static spg_status compare(contest *self, spg_propagate_options *propagation,
                          spg_classify_options *options, spg_error *error)
{
    const spg_features *features = &self->features;
    const double *middle = middle_penalty(self);
    const bool is_narrow = (features->dense ? spg_size_of(features->dense, 1)
                                            : features->sparse->form.shape[1]) <= FEW_COLUMNS;
    const struct {
        spg_method method;
        int64_t hops;
    } candidates[] = {
        {SPG_METHOD_SGC, 2}, {SPG_METHOD_SGC, 0}, {SPG_METHOD_SIGN, is_narrow ? 3 : 2}};
    *options =
        (spg_classify_options){sizeof *options, propagation, is_narrow ? 100 : 50, 1, 0, true};
    *propagation = (spg_propagate_options)SPG_PROPAGATE_OPTIONS_INIT;
    for (size_t i = 0; i < SPG_COUNT_OF(candidates); i++) {
        propagation->method = candidates[i].method;
        propagation->hops = candidates[i].hops;
        SPG_TRY(prepare(self, !self->best, self->train, options, error));
        SPG_TRY(try_penalty(self, !self->best, *middle, error));
    }
    spg_learner_release(&self->learners[!self->best]);
    SPG_TRY(try_penalty(self, self->best, middle[1], error));
    if (self->penalty == *middle)
        SPG_TRY(try_penalty(self, self->best, middle[-1], error));
    propagation->method = self->learners[self->best].training_set.propagation.method;
    propagation->hops = self->learners[self->best].training_set.propagation.hops;
    options->weight_decay = self->penalty;
    return SPG_OK;
}

/* The test part of a split is a fifth of the labels, and here it serves for validation. */
static spg_status hold_out(contest *self, uint64_t seed, spg_error *error)
{
    spg_status status;
    spg_tensor *parts[3], *rest = NULL;
    SPG_TRY(spg_split_labels(self->labels, seed, &parts[0], &parts[1], &parts[2], error));
    SPG_TRY_OR_CLEANUP(spg_add(parts[0], parts[1], &rest, error));
    SPG_TRY_OR_CLEANUP(spg_hide_labels(self->labels, self->classes, rest, &self->train, error));
    status = spg_hide_labels(self->labels, self->classes, parts[2], &self->valid, error);
cleanup:
    for (int i = 0; i < 3; i++)
        spg_tensor_release(parts[i]);
    spg_tensor_release(rest);
    return status;
}

static spg_status take_labels(contest *self, const spg_tensor *labels, const spg_tensor *valid,
                              uint64_t seed, spg_error *error)
{
    const int64_t nodes = self->graph->nodes->count;
    SPG_TRY(spg_take_labels(labels, nodes, self->classes, &self->labels, error));
    if (valid)
        SPG_TRY(spg_take_labels(valid, nodes, self->classes, &self->valid, error));
    if (valid && spg_count_labelled(self->valid) > 0) {
        self->train = spg_tensor_retain(self->labels);
        return SPG_OK;
    }
    spg_tensor_release(self->valid);
    self->valid = NULL;
    return hold_out(self, seed, error);
}

spg_status spg_choose_classifier(const spg_graph *graph, const spg_tensor *features,
                                 const spg_sparse *sparse_features, const spg_tensor *labels,
                                 const spg_tensor *valid_labels, int64_t classes, uint64_t seed,
                                 spg_propagate_options *propagation, spg_classify_options *options,
                                 spg_tensor **probabilities, spg_error *error)
{
    spg_status status;
    contest self = {graph, .classes = classes};
    if (propagation->size < sizeof *propagation || options->size < sizeof *options)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "the options must come from their _INIT macros");
    SPG_TRY_OR_CLEANUP(take_labels(&self, labels, valid_labels, seed, error));
    SPG_TRY_OR_CLEANUP(
        spg_features_take(graph, features, sparse_features, true, &self.features, error));
    SPG_TRY_OR_CLEANUP(compare(&self, propagation, options, error));
    if (self.train == self.labels) {
        *probabilities = spg_tensor_retain(self.probabilities);
    } else {
        SPG_TRY_OR_CLEANUP(prepare(&self, self.best, self.labels, options, error));
        status = spg_learn(&self.learners[self.best], probabilities, error);
    }
cleanup:
    spg_learner_release(&self.learners[0]);
    spg_learner_release(&self.learners[1]);
    spg_features_release(&self.features);
    spg_tensor_release(self.labels);
    spg_tensor_release(self.train);
    spg_tensor_release(self.valid);
    spg_tensor_release(self.probabilities);
    return status;
}
