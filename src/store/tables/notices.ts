export interface NoticeTables {
  notice_channels: { id: string };
}
