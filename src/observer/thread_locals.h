#pragma once

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);
