// The schema of a *.opvet.json file. It gives completion and hovers; src/engine/cases decides what is valid.

const elementTypes =
  `float double int64 int32 float16 bfloat16 int16 int8 uint64 uint32 uint16 uint8
  float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz float8e8m0 float4e2m1 int4 uint4 int2 uint2
  bool string float32 float64 half str`.split(/\s+/);

const described = (markdownDescription, schema) => ({ markdownDescription, ...schema });
const object = (properties, required = []) => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
const definition = (name) => ({ $ref: `#/definitions/${name}` });

const values = {
  type: ['array', 'number', 'string', 'boolean'],
  items: definition('values'),
};

const tensor = described(
  'Values, such as `[[1, 2], [3, 4]]`; a shape to fill with seeded values, such as `"3x5"` or `"5x"`; a `.npy` or `.pb` file; or an object. In text, `int64:` first gives the type.',
  {
    ...object({
      type: described("The element type. The default is the operator's own, or else float.", {
        enum: elementTypes,
      }),
      shape: described('The size of each dimension. `[]` is a scalar.', {
        type: 'array',
        items: { type: 'integer', minimum: 0 },
      }),
      values: described(
        'Nested or flat values, or one value for all the elements. Without them, the shape is filled with seeded values. Write `"NaN"` and `"Infinity"` in quotes.',
        values,
      ),
    }),
    type: ['array', 'number', 'string', 'boolean', 'object', 'null'],
    items: definition('values'),
    defaultSnippets: [
      { label: 'values', bodyText: '[${1:1, 2, 3}]' },
      { label: 'shape', body: '${1:3x5}' },
      { label: 'file', body: '${1:input}.npy' },
      {
        label: 'type, shape and values',
        bodyText: '{ "type": "${1:float}", "shape": [$2], "values": [$3] }',
      },
    ],
  },
);

const tensors = { type: 'array', items: definition('tensor') };
const limit = { type: 'number', minimum: 0 };
const text = { type: 'string', pattern: '\\S' };

const oneCase = {
  ...object(
    {
      name: described('Names the case in results. No two cases in a file may share one.', text),
      operator: described('The operator to run, as `Name` or `domain::Name`.', text),
      attributes: described(
        'Each attribute by name. Its type is the one that the kernel asks for.',
        {
          type: 'object',
        },
      ),
      inputs: described(
        'One tensor for each input, in order. `null` leaves out an optional one.',
        tensors,
      ),
      expect: described(
        'One tensor for each output, in order. `null` leaves one uncompared.',
        tensors,
      ),
      outputs: described(
        "How many outputs to ask for, where the operator's last one is variadic.",
        {
          type: 'integer',
          minimum: 1,
          maximum: 1000,
        },
      ),
      tolerance: described(
        'An element is right if it is within `absolute + relative * |expected|` of the expected one.',
        object({
          relative: described('The default for float is 1e-5. Integers have none.', limit),
          absolute: described('The default for float is 1e-6, and for integers 0.', limit),
        }),
      ),
    },
    ['operator', 'inputs'],
  ),
  defaultSnippets: [
    {
      label: 'case',
      body: { name: '${1:name}', operator: '${2:domain::Name}', inputs: ['${3:3x5}'] },
    },
  ],
};

export function casesFileSchema() {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Cases for Opvet to run',
    allowComments: true,
    allowTrailingCommas: true,
    ...object(
      {
        $schema: { type: 'string' },
        version: described('The version of this file format.', { const: 1 }),
        cases: described('Each case runs one operator on its inputs.', {
          type: 'array',
          items: definition('case'),
        }),
      },
      ['cases'],
    ),
    defaultSnippets: [{ label: 'cases file', body: { version: 1, cases: [] } }],
    definitions: { case: oneCase, tensor, values },
  };
}
