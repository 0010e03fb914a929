export interface NoticeTables {
  notice_channels: {
    /** A hash of where its messages go, so that every host finds the same row. */
    id: string;
    /** The end of a sender's lease, or of the wait after its message. */
    not_before: number;
    sent_at: number;
    gap_ms: number;
  };
  notices: {
    item: number;
    channel: string;
    /** The id of its message, until the service has taken that. */
    unsent_in: string | null;
  };
}
