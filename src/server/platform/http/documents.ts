import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { asyncApiDocument } from '../../../protocol/documents/asyncapi.js';
import { openApiDocument } from '../../../protocol/documents/openapi.js';
import { packageVersion } from '../installation.js';

/** Serves Swagger UI and the two documents, which are built when first asked for. */
export function serveDocuments(app: NestFastifyApplication): void {
  SwaggerModule.setup('docs', app, () => openApiDocument(packageVersion()) as unknown as OpenAPIObject, {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'gameplane API',
    customCss: '.swagger-ui .topbar { display: none }',
    // By default the page sends the document's address to an outside validator.
    swaggerOptions: { validatorUrl: null, tryItOutEnabled: true },
  });
  let asyncApi: object | undefined;
  const fastify = app.getHttpAdapter().getInstance();
  fastify.get('/asyncapi.json', () => (asyncApi ??= asyncApiDocument(packageVersion())));
}
