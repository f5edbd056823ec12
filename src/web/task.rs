//! The task that ticks a viewer's app, and sleeps in between.

use super::mailbox::Mailbox;
use super::start::Start;
use crate::app::{App, DrawingCopy, KeptDrawing, Speed};
use crate::runtime::browser;
use std::rc::Rc;

pub async fn serve(start: Start, usual_speed: Speed, mailbox: Rc<Mailbox>) {
    match start.make_app(usual_speed, &mailbox) {
        Ok((app, fault)) => {
            mailbox.host.started(fault.map(|fault| fault.to_string()));
            tick_until_closed(app, &mailbox).await;
        }
        Err(error) => mailbox.host.started(Some(error.to_string())),
    }
    mailbox.calls.take().into_iter().for_each(|call| call.abandon());
    mailbox.gpu.take().into_iter().for_each(|gpu| gpu.device.destroy());
}

async fn tick_until_closed(mut app: App, mailbox: &Mailbox) {
    let (host, mut kept, mut call) = (&mailbox.host, KeptDrawing::default(), None);
    while !mailbox.is_closed() {
        mailbox.deliver(&mut app);
        let next_tick = app.tick();
        // The drawing is kept before the title shows it, so that a reload loses nothing that was seen.
        let session = app.idle_session().filter(|_| host.is_the_whole_page());
        match session.and_then(|session| session.update_kept_drawing(&mut kept)) {
            Some(DrawingCopy::Replace(content)) => host.keep_drawing(Some(content)),
            Some(DrawingCopy::TooLarge) => host.keep_drawing(None),
            Some(DrawingCopy::Remove) => host.forget_drawing(),
            None => {}
        }
        if let Some(mut update) = app.take_update() {
            update
                .status
                .iter()
                .for_each(|status| host.show_title(&format!("{status} - cellwright")));
            update.copied.take().into_iter().for_each(|text| host.copy(&text));
            mailbox.post(update);
        }
        for (name, content) in browser::take_downloads() {
            host.download(&name.to_string_lossy(), content);
        }
        call = call.or_else(|| mailbox.calls.borrow_mut().pop_front());
        if call.is_some() && app.idle_session().is_some() {
            call = call.and_then(|call| call.proceed(&mut app, mailbox));
            mailbox.wake();
        }
        mailbox.sleep(next_tick).await;
    }
    call.into_iter().for_each(|call| call.abandon());
}
