/* Minimises the mean cross-entropy of softmax(D·W + b) by full-batch Adam (Kingma and Ba, 2015),
 * with PyTorch's constants. */
#include "graph/learning/regression.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"
#include "dense/reals.h"

static const double FIRST_DECAY = 0.9, SECOND_DECAY = 0.999, EPSILON = 1e-8;

/* The exponential of a lower logit is far below EPSILON, and would bring slow subnormal numbers. */
static const double NEGLIGIBLE_LOGIT = -50;

spg_status spg_linear_model_create(spg_dtype dtype, int64_t inputs, int64_t classes, int64_t width,
                                   spg_linear_model *model, spg_error *error)
{
    model->classes = classes;
    SPG_TRY(spg_zeros(dtype, 2, (int64_t[]){inputs, width}, &model->weights, error));
    return spg_zeros(dtype, 1, &width, &model->bias, error);
}

void spg_linear_model_release(spg_linear_model *model)
{
    spg_tensor_release(model->weights);
    spg_tensor_release(model->bias);
}

/* Replaces a row of D·W with the gradient of its share of the loss: (softmax − one-hot)·share. */
SPG_INLINE void differentiate_row(void *row, const void *bias, spg_dtype dtype, int64_t classes,
                                  int64_t label, double share)
{
    double highest = -INFINITY, sum = 0;
    for (int64_t i = 0; i < classes; i++) {
        const double logit = spg_real_at(row, dtype, i) + spg_real_at(bias, dtype, i);
        highest = logit > highest ? logit : highest;
    }
    for (int64_t i = 0; i < classes; i++) {
        const double logit = spg_real_at(row, dtype, i) + spg_real_at(bias, dtype, i) - highest;
        const double power = logit < NEGLIGIBLE_LOGIT ? 0
                             : dtype == SPG_FLOAT32   ? expf((float)logit)
                                                      : exp(logit);
        spg_set_real(row, dtype, i, power);
        sum += power;
    }
    const double inverse = 1 / sum;
    for (int64_t i = 0; i < classes; i++)
        spg_set_real(row, dtype, i, (spg_real_at(row, dtype, i) * inverse - (i == label)) * share);
}

static void differentiate(const spg_linear_model *model, const spg_tensor *labels, double share,
                          spg_tensor *products)
{
    const int64_t rows = spg_size_of(labels, 0), *class_of = spg_elements(labels);
    const size_t bytes = spg_size_of(model->bias, 0) * spg_dtype_size(products->dtype);
    const void *bias = spg_elements(model->bias);
    char *cells = spg_elements(products);
#pragma omp parallel for num_threads(spg_threads_for(4 * rows * model->classes)) \
    schedule(static, 256)
    for (int64_t row = 0; row < rows; row++) {
        void *own = cells + row * bytes;
        if (class_of[row] < 0)
            memset(own, 0, bytes);
        else if (products->dtype == SPG_FLOAT32)
            differentiate_row(own, bias, SPG_FLOAT32, model->classes, class_of[row], share);
        else
            differentiate_row(own, bias, SPG_FLOAT64, model->classes, class_of[row], share);
    }
}

/* One epoch's constants, with both corrections for the moments' start at 0 folded in. */
typedef struct adam_step {
    double rate, epsilon, weight_decay;
} adam_step;

#define REAL float
#define SQRT sqrtf
#include "graph/learning/adam.inc"

#define REAL double
#define SQRT sqrt
#include "graph/learning/adam.inc"

static void descend(adam_step step, const spg_tensor *gradient, void *moments,
                    spg_tensor *parameters)
{
    const int64_t count = spg_tensor_numel(parameters);
    if (parameters->dtype == SPG_FLOAT32)
        descend_float(step, count, spg_elements(gradient), moments, spg_elements(parameters));
    else
        descend_double(step, count, spg_elements(gradient), moments, spg_elements(parameters));
}

typedef struct training {
    const spg_design *design;
    double share; /* of each labelled row in the loss */
    void *weight_moments, *bias_moments;
} training;

static spg_status run_epoch(const training *self, adam_step step, spg_linear_model *model,
                            spg_error *error)
{
    spg_status status;
    const spg_design *design = self->design;
    spg_tensor *rows = NULL, *weight_gradient = NULL, *bias_gradient = NULL;
    SPG_TRY_OR_CLEANUP(design->times(design->matrix, model->weights, &rows, error));
    differentiate(model, design->labels, self->share, rows);
    SPG_TRY_OR_CLEANUP(design->transposed_times(design->matrix, rows, &weight_gradient, error));
    SPG_TRY_OR_CLEANUP(spg_sum(rows, 0, false, &bias_gradient, error));
    descend(step, weight_gradient, self->weight_moments, model->weights);
    descend(step, bias_gradient, self->bias_moments, model->bias);
cleanup:
    spg_tensor_release(rows);
    spg_tensor_release(weight_gradient);
    spg_tensor_release(bias_gradient);
    return status;
}

spg_status spg_fit(const spg_design *design, const spg_classify_options *rules,
                   spg_linear_model *model, spg_error *error)
{
    spg_status status;
    const size_t pair = 2 * spg_dtype_size(model->weights->dtype);
    const training self = {design, 1 / (double)spg_count_labelled(design->labels),
                           spg_alloc_zeroed(spg_tensor_numel(model->weights), pair),
                           spg_alloc_zeroed(spg_tensor_numel(model->bias), pair)};
    SPG_TRY_OR_CLEANUP(self.weight_moments && self.bias_moments ? SPG_OK
                                                                : spg_out_of_memory(error));
    for (int64_t epoch = 1; epoch <= rules->epochs; epoch++) {
        const double first = 1 - pow(FIRST_DECAY, (double)epoch);
        const double second = sqrt(1 - pow(SECOND_DECAY, (double)epoch));
        const adam_step step = {rules->learning_rate * second / first, EPSILON * second,
                                rules->weight_decay};
        SPG_TRY_OR_CLEANUP(
            spg_progress("training", (double)(epoch - 1) / (double)rules->epochs, error));
        SPG_TRY_OR_CLEANUP(run_epoch(&self, step, model, error));
    }
cleanup:
    spg_free(self.weight_moments);
    spg_free(self.bias_moments);
    return status;
}

spg_status spg_predict(const spg_linear_model *model, const spg_tensor *products,
                       spg_tensor **probabilities, spg_error *error)
{
    spg_status status;
    spg_tensor *padded = NULL, *logits = NULL, *result = NULL, *total = NULL;
    SPG_TRY_OR_CLEANUP(spg_add(products, model->bias, &padded, error));
    SPG_TRY_OR_CLEANUP(spg_slice(padded, 1, 0, model->classes, 1, &logits, error));
    SPG_TRY_OR_CLEANUP(spg_softmax(logits, 1, &result, error));
    SPG_TRY_OR_CLEANUP(spg_sum(result, SPG_ALL_DIMS, false, &total, error));
    if (isnan(spg_real_at(spg_elements(total), total->dtype, 0)))
        status = SPG_FAIL(error, SPG_ERROR_INPUT,
                          "the model's scores are not finite: impute any missing feature; against "
                          "overflow, rescale huge ones, or see --norm and --learning-rate");
cleanup:
    spg_tensor_release(padded);
    spg_tensor_release(logits);
    spg_tensor_release(total);
    return spg_deliver(status, result, probabilities);
}
