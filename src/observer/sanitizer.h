#pragma once

/* Makes a sanitizer that the loader finds ahead of the observer tell it what it prints. */
void listen_to_sanitizers(void);
