#include "lib/contigs/train/distillation.h"

#include <stdlib.h>

#include "lib/contigs/predict.h"
#include "lib/contigs/train/drift.h"

#define FARTHEST_DISTANCE 2.0F /* twice that of the drifted examples whose label is kept */

enum { LESSONS_PER_TASK = BLOCK_FRAGMENTS };

struct Lessons {
    size_t count, classes, room; /* room: the bases set aside for each */
    char *bases;
    size_t *lengths;
    float *targets;
};

typedef struct {
    Lessons *lessons;
    const Corpus *corpus;
    const StageRunner *teacher;
    uint64_t seed;
} Job;

static void make_lessons(void *context, size_t task, int worker) {
    const Job *job = context;
    Lessons *lessons = job->lessons;
    size_t first = task * LESSONS_PER_TASK;
    size_t count = min_size(LESSONS_PER_TASK, lessons->count - first);
    Random random = random_stream(job->seed, task);
    Prediction prediction = {0};
    for (size_t i = 0; i < count; i++) {
        Stretch stretch = corpus_draw(job->corpus, PART_TRAINING, lessons->room, &random);
        char *bases = memcpy(lessons->bases + (first + i) * lessons->room, stretch.bases, stretch.length);
        drift(bases, stretch.length, FARTHEST_DISTANCE * random_unit(&random), &random);
        lessons->lengths[first + i] = stretch.length;
        prediction_add(&prediction, bases, stretch.length, 1);
    }
    stage_run(job->teacher, &prediction, NULL, worker);
    memcpy(lessons->targets + first * lessons->classes, prediction.probabilities,
           count * lessons->classes * sizeof(float));
    prediction_free(&prediction);
}

Lessons *lessons_create(const Corpus *corpus, const Stage *teacher, size_t count, uint64_t seed, Pool *pool) {
    Lessons *lessons = allocate(1, sizeof *lessons);
    size_t room = (size_t)teacher->spec.fragment;
    size_t classes = corpus->classes.count;
    *lessons = (Lessons){count,
                         classes,
                         room,
                         allocate(count, room),
                         allocate(count, sizeof(size_t)),
                         allocate(count * classes, sizeof(float))};
    StageRunner *runner = stage_runner_create(teacher, pool, false, NO_CUTOFF);
    parallel_for(pool, (count + LESSONS_PER_TASK - 1) / LESSONS_PER_TASK, make_lessons,
                 &(Job){lessons, corpus, runner, seed});
    stage_runner_free(runner);
    return lessons;
}

void lessons_free(Lessons *lessons) {
    if (!lessons)
        return;
    free(lessons->bases);
    free(lessons->lengths);
    free(lessons->targets);
    free(lessons);
}

size_t lessons_draw(const Lessons *lessons, size_t length, Random *random, char *bases, float *targets) {
    size_t lesson = random_below(random, lessons->count);
    length = min_size(length, lessons->lengths[lesson]);
    memcpy(bases, lessons->bases + lesson * lessons->room + random_below(random, lessons->lengths[lesson] - length + 1),
           length);
    memcpy(targets, lessons->targets + lesson * lessons->classes, lessons->classes * sizeof *targets);
    return length;
}
