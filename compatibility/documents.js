// The three documents of openapi/, as an interface that compare.js reads.

const NAMED_SCHEMAS = ['properties', 'definitions'];
const VALUES = ['const', 'default', 'enum', 'required'];
const PROSE = ['description', 'examples', 'title', '$schema', 'definitions'];

export function describeDocuments({ openapi, asyncapi, definitions }) {
  const described = { parts: {}, definitions: {} };
  const reader = (label, document) => {
    const read = (schema) => {
      if (Array.isArray(schema)) return schema.map(read);
      if (typeof schema !== 'object') return schema;
      const entries = Object.entries(schema).filter(([key]) => !PROSE.includes(key));
      return Object.fromEntries(entries.map(([key, value]) => [key, readKeyword(key, value)]));
    };
    const readKeyword = (key, value) => {
      if (VALUES.includes(key)) return value;
      if (NAMED_SCHEMAS.includes(key))
        return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, read(each)]));
      if (key !== '$ref') return read(value);
      if (!(label + value in described.definitions)) {
        described.definitions[label + value] = {};
        described.definitions[label + value] = read(follow(document, { $ref: value }));
      }
      return label + value;
    };
    return (name, direction, schema) => (described.parts[name] = { direction, schema: read(schema) });
  };
  addRoutes(openapi, reader('openapi', openapi));
  addMessages(asyncapi, reader('asyncapi', asyncapi));
  reader('definitions', definitions)('definition files', 'sent', definitions);
  return described;
}

function follow(document, node) {
  return (
    node.$ref
      ?.split('/')
      .slice(1)
      .reduce((parent, key) => parent[key], document) ?? node
  );
}

function objectOf(fields) {
  return {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}

function addRoutes(document, add) {
  add('problem', 'received', { $ref: '#/components/schemas/Problem' });
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      const { operationId, parameters = [], requestBody, responses } = operation;
      const route = `${method.toUpperCase()} ${path}`;
      const inputs = parameters
        .map((each) => follow(document, each))
        .map((each) => ({ ...each, name: `${each.in}.${each.name}` }));
      if (requestBody)
        inputs.push({ ...requestBody, ...requestBody.content['application/json'], name: 'body' });
      add(`${route} request`, 'sent', objectOf(inputs));
      add(`${route} operation id`, 'received', { const: operationId });
      for (const [status, { content = {}, headers = {} }] of Object.entries(responses)) {
        if (Number(status) >= 400) continue;
        const outputs = Object.entries({ ...content, ...headers }).map(([name, { schema }]) => ({
          name,
          schema,
        }));
        add(`${route} ${status}`, 'received', objectOf(outputs));
      }
    }
  }
}

function addMessages(document, add) {
  for (const { action, messages, reply } of Object.values(document.operations)) {
    const addAll = (list, direction) => {
      for (const { name, payload } of list.map((each) => follow(document, each)))
        add(`message ${name}`, direction, payload);
    };
    // The document speaks for the server.
    addAll(messages, action === 'receive' ? 'sent' : 'received');
    addAll(reply?.messages ?? [], 'received');
  }
  // Event types are the schemas whose names are in lower case.
  for (const name of Object.keys(document.components.schemas).filter((each) => /^[a-z]/.test(each)))
    add(`event ${name}`, 'received', { $ref: `#/components/schemas/${name}` });
}
