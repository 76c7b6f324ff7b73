/* spargo: a sparse-first graph analytics engine. This header is all of it; <spargo/base.h> states
 * the conventions. */
#ifndef SPARGO_SPARGO_H
#define SPARGO_SPARGO_H

#include <spargo/analytics.h>
#include <spargo/arrow.h>
#include <spargo/attention.h>
#include <spargo/base.h>
#include <spargo/bounded.h>
#include <spargo/context.h>
#include <spargo/dense.h>
#include <spargo/events.h>
#include <spargo/formats.h>
#include <spargo/generate.h>
#include <spargo/graph.h>
#include <spargo/jobs.h>
#include <spargo/learning.h>
#include <spargo/names.h>
#include <spargo/network.h>
#include <spargo/partition.h>
#include <spargo/parts.h>
#include <spargo/personalized.h>
#include <spargo/plot.h>
#include <spargo/propagator.h>
#include <spargo/read.h>
#include <spargo/retrieval.h>
#include <spargo/subgraph.h>
#include <spargo/table.h>
#include <spargo/typed.h>
#include <spargo/write.h>

#endif
