// What a name stands for counts, wherever that is said.
import { describe } from 'vitest';
import { testSnippets } from './snippets';

const api = '#include <onnxruntime_cxx_api.h>';
const tensor = 'Ort::Value::CreateTensor<float>(info, values.data(), 1, shape, 1)';
const wrapping = (alias, type) => ({
  'main.cc': `${api}
    ${alias}
    Ort::Value wrap(${type} values) {
      return ${tensor};
    }`,
});

describe('an alias of a reference owns nothing', () =>
  testSnippets({
    'as a parameter': wrapping('using Floats = std::vector<float>&;', 'Floats'),
    'in a typedef': wrapping('typedef std::vector<float>& Floats;', 'Floats'),
    'behind another alias': wrapping('using A = std::vector<float>&; using B = A;', 'B'),
    'in a template': wrapping('template <class T> using In = std::vector<T>&;', 'In<float>'),
    'as a local': {
      'main.cc': `${api}
        using Floats = std::vector<float>&;
        Ort::Value wrap(std::vector<float>& given) { Floats values = given; return ${tensor}; }`,
    },
    'as a result': {
      'main.cc': `${api}
        using Floats = std::vector<float>&;
        std::vector<float> kept;
        Floats floats() { return kept; }
        Ort::Value wrap() { auto& values = floats(); return ${tensor}; }`,
    },
    'of an Env': {
      'main.cc': `${api}
        using Shared = Ort::Env&;
        Ort::Session load(Shared env) { return Ort::Session(env, path, options); }`,
    },
  }));

describe('a fault is found', () =>
  testSnippets({
    'behind an alias of a value': {
      'main.cc': `${api}
        using Floats = std::vector<float>;
        Ort::Value wrap(Floats values) { return ${tensor}; } // error dangling-pointer`,
    },
    'where only a header makes the tensor': {
      'wrap.h': `${api}
        inline Ort::Value wrap(float* data) { return Ort::Value::CreateTensor<float>(info, data, 1, shape, 1); }`,
      'main.cc': `#include "wrap.h"
        auto input() { std::vector<float> values(1); return wrap(values.data()); } // error dangling-pointer`,
      'sound.cc': `#include "wrap.h"
        auto over(std::vector<float>& values) { return wrap(values.data()); }`,
    },
    'where a header opens the namespace': {
      'common.h': `${api}\nusing namespace Ort;`,
      'main.cc': `#include "common.h"
        Session load() { Env env; return Session(env, path, options); } // error env-lifetime`,
    },
    'where a header renames it': {
      'common.h': `${api}\nnamespace rt = Ort;`,
      'main.cc': `#include "common.h"
        rt::Session load() { rt::Env env; return rt::Session(env, path, options); } // error env-lifetime`,
    },
  }));
