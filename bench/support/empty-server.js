// One Nest route on Fastify that does nothing. Decorators are applied by hand, since this is not compiled.
import 'reflect-metadata';
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';

class EmptyController {
  get() {
    return {};
  }
}
const { prototype } = EmptyController;
Get('empty')(prototype, 'get', Object.getOwnPropertyDescriptor(prototype, 'get'));
Controller()(EmptyController);

class EmptyModule {}
Module({ controllers: [EmptyController] })(EmptyModule);

const app = await NestFactory.create(EmptyModule, new FastifyAdapter(), { logger: false });
await app.listen(0, '127.0.0.1');
console.log(await app.getUrl());
