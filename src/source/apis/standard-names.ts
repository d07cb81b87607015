// Names of the standard libraries, which no other file of a project gives a body.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

export const standardNames = words(`NULL nullptr this errno stdin stdout stderr EXIT_SUCCESS
  EXIT_FAILURE printf fprintf sprintf snprintf puts fputs perror fflush fopen fclose fread fwrite
  malloc calloc realloc free memcpy memmove memset memcmp strlen strcmp strncmp strcpy strncpy strdup
  atoi atof getenv setenv exit abort assert dlerror GetLastError sizeof static_cast reinterpret_cast
  const_cast string wstring vector array map unique_ptr shared_ptr make_unique make_shared move
  cout cerr endl FILE HMODULE`);

/** The language's own types, and those such as `size_t`. */
export const standardType =
  /^((auto|void|bool|char|short|int|long|float|double|signed|unsigned)\b.*|(s?size|wchar|ptrdiff|u?int(\d+|ptr))_t)$/;

export const standardConstant = /^(RTLD_\w+|__\w+__)$/;
