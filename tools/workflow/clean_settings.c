#include "tools/workflow/clean_settings.h"

#include <stdlib.h>

#include "lib/cli/contig_commands.h"

static ClassSet add_classes(const Call *call, const char *setting, const char *list, Buffer *words) {
    ClassSet classes = 0;
    char *copy = text_copy(list ? list : ""), *rest = NULL;
    for (char *name = strtok_r(copy, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        const ContigClass class = (ContigClass)cli_choice(call, setting, name, CLASS_NAMES);
        buffer_format(words, " --%s %s", strchr(setting, '-') + 1, class_name(class));
        classes |= class_members(class);
    }
    free(copy);
    return classes;
}

json_t *clean_options(const Call *call, const CleanSettings *settings) {
    Buffer words = {0};
    if (settings->organism)
        organism_class(call, settings->organism);
    if (settings->regions)
        buffer_text(&words,
                    cli_choice(call, "clean-regions", settings->regions, WORDS("mask", "cut")) ? " --cut" : " --mask");
    const ClassSet kept = add_classes(call, "clean-keep", settings->keep, &words);
    if (kept & add_classes(call, "clean-remove", settings->remove, &words))
        cli_refuse(call, "a class is named both to keep and to remove");
    if (settings->confidence)
        buffer_format(&words, " --confidence %.15g", cli_number(call, "clean-confidence", settings->confidence, 0, 1));
    json_t *options = json_string(buffer_string(&words) + (words.length > 0));
    buffer_free(&words);
    return options;
}

int assign_organisms(const CleanSettings *settings, json_t *samples, Error *error) {
    bool has_organism = false, has_bins = false;
    for (size_t i = 0; i < json_array_size(samples); i++) {
        json_t *sample = json_array_get(samples, i);
        if (settings->organism && json_is_null(json_object_get(sample, "organism")) &&
            json_array_size(json_object_get(sample, "contigs")))
            json_object_set_new(sample, "organism",
                                json_string(class_name((ContigClass)class_named(settings->organism))));
        has_organism |= json_is_string(json_object_get(sample, "organism"));
        has_bins |= json_array_size(json_object_get(sample, "bin_table")) ||
                    json_array_size(json_object_get(sample, "bin_fastas"));
    }
    if (settings->bins && !has_bins)
        return error_set(error, "bins are to be cleaned, but no sample has any");
    if (!has_organism && !settings->bins &&
        (settings->regions || settings->keep || settings->remove || settings->confidence))
        return error_set(error,
                         "there are settings for cleaning, but nothing to clean: name an organism, or set clean_bins");
    return 0;
}
