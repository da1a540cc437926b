from django.urls import URLPattern, URLResolver, path

from campaigns.views.generation import records, sites, world

urlpatterns: list[URLPattern | URLResolver] = [path("generate/", sites.start_generated_campaign, name="quick_start")]

campaign_urlpatterns: list[URLPattern | URLResolver] = [
    path("generate/", sites.show_generator, name="generate"),
    path("generate/store/", sites.store_site, name="store_generated_site"),
    path("site/<slug:site_id>/fill/", records.fill_site, name="fill_site"),
    path("areas/<slug:area_id>/records/", records.show_area_records, name="room_records"),
    path("areas/<slug:area_id>/fill/", records.fill_room, name="fill_room"),
    path("areas/<slug:area_id>/reroll/", records.reroll_room, name="reroll_room"),
    path("creatures/<slug:creature_id>/reroll/", records.reroll_creature, name="reroll_creature"),
    path("names/<slug:row_id>/reroll/", records.reroll_name, name="reroll_name"),
    path("site/<slug:site_id>/records/", world.add_record, name="add_record"),
    path("site/<slug:site_id>/records/<slug:kind>/", world.list_records, name="records"),
    path("records/find/", world.follow_record_link, name="find_record"),
    path("records/<slug:kind>/<slug:row_id>/", world.show_record, name="record"),
    path("before-next-session/", world.show_briefing, name="briefing"),
]
