/* The connectors of one DRM card, as screens. Every call may block. */
#pragma once

#include "display/survey.h"

struct kms;

/* Takes over `fd`, also when it fails. CRAWLD_KMS=legacy keeps it from atomic commits. */
struct kms *kms_create(int fd, const char *path, GError **error);
void kms_destroy(struct kms *kms);

bool kms_is_master(const struct kms *kms);
/* Adds a sighting for each connector. */
bool kms_probe(struct kms *kms, struct survey *survey, GError **error);
